#include "loader/perf-script/header.h"

#include <stdckdint.h>

/* The minimum widths of perf's fields. */
constexpr int COMMAND_WIDTH = 16;
constexpr int THREAD_WIDTH = 5;
constexpr int PERIOD_WIDTH = 10;
constexpr int ADDRESS_WIDTH = 16;

static bool is_number(EgSpan word, guint base, guint64 *number) {
  return eg_span_consume_number(&word, base, number) && eg_span_is_empty(word);
}

/* Returns the width of `word` with its padding, excluding the space that ends the previous field. */
static gsize get_field_width(EgSpan line, EgSpan word) {
  const char *start = word.start;
  while (start > line.start && eg_is_blank(start[-1]))
    start--;
  return (gsize)(word.end - start) - (start > line.start);
}

static bool parse_time(EgSpan word, guint64 *time) {
  guint64 seconds;
  guint64 fraction;
  if (!eg_span_strip_suffix(&word, ":") || !eg_span_consume_number(&word, 10, &seconds) ||
      !eg_span_consume_prefix(&word, ".") || eg_span_get_length(word) > 9 || !is_number(word, 10, &fraction))
    return false;
  for (gsize n_digits = eg_span_get_length(word); n_digits < 9; n_digits++)
    fraction *= 10;
  return !ckd_mul(time, seconds, 1000000000) && !ckd_add(time, *time, fraction);
}

static bool consume_id(EgSpan *word, gint32 *id) {
  guint64 number = G_MAXUINT32;
  if (!eg_span_consume_prefix(word, "-1") &&
      (!eg_span_consume_number(word, 10, &number) || number > G_MAXINT32))
    return false;
  *id = (gint32)number;
  return true;
}

static bool parse_thread(EgSpan word, gint32 *pid, gint32 *tid) {
  *pid = -1;
  if (!consume_id(&word, tid))
    return false;
  if (eg_span_consume_prefix(&word, "/")) {
    *pid = *tid;
    return consume_id(&word, tid) && eg_span_is_empty(word);
  }
  return eg_span_is_empty(word);
}

static bool is_cpu(EgSpan word) {
  gint32 cpu;
  if (!eg_span_consume_prefix(&word, "[") || !eg_span_strip_suffix(&word, "]"))
    return false;
  eg_span_consume_prefix(&word, "-");
  return consume_id(&word, &cpu) && eg_span_is_empty(word);
}

static bool is_thread_or_cpu(EgSpan word) {
  gint32 id;
  return is_cpu(word) || parse_thread(word, &id, &id);
}

static bool has_only_characters(EgSpan word, const char *characters) {
  for (const char *at = word.start; at < word.end; at++)
    if (!strchr(characters, *at))
      return false;
  return !eg_span_is_empty(word);
}

static EgSpan get_previous_word(EgSpan line, EgSpan word) {
  return eg_span_get_last_word((EgSpan){line.start, word.start});
}

/* The last word of `text` that is not a CPU, a time of day or the letters of `misc`. */
static EgSpan skip_unused_fields(EgSpan text) {
  EgSpan word = eg_span_get_last_word(text);
  if (eg_span_get_length(word) > 8 && word.start[2] == ':' && has_only_characters(word, "0123456789:.") &&
      has_only_characters(get_previous_word(text, word), "0123456789-"))
    word = get_previous_word(text, get_previous_word(text, word));
  if (has_only_characters(word, "KUHGgMESp") && is_thread_or_cpu(get_previous_word(text, word)))
    word = get_previous_word(text, word);
  return is_cpu(word) ? get_previous_word(text, word) : word;
}

/* `text` runs from the start of the line to the time or the period. */
static void parse_task(EgSpan text, bool lacks_padding, EgScriptHeader *header) {
  EgSpan word = skip_unused_fields(text);
  gint32 pid;
  gint32 tid;
  text.end = word.end;
  if (parse_thread(word, &pid, &tid) &&
      (lacks_padding || pid != -1 || get_field_width(text, word) >= THREAD_WIDTH)) {
    header->fields |= EG_FIELD_THREAD;
    header->pid = pid;
    header->tid = tid;
    text.end = word.start;
  }
  header->command = eg_span_trim(text);
  if (header->command.start > text.start && header->command.end == text.start + COMMAND_WIDTH)
    header->fields |= EG_FIELD_PADDED_COMMAND;
}

/* The last of the wide hexadecimal fields; `addr` and `data_src` come before `ip`. */
static EgSpan find_frame(EgSpan line, EgSpan rest) {
  EgSpan frame = {line.end, line.end};
  guint64 address;
  for (EgSpan word; !eg_span_is_empty(word = eg_span_consume_word(&rest));)
    if (is_number(word, 16, &address) && get_field_width(line, word) >= ADDRESS_WIDTH &&
        (word.start > line.start + COMMAND_WIDTH || word.end != line.start + COMMAND_WIDTH))
      frame.start = word.start;
  return frame;
}

/* `cycles:`, but not the start of the command `tmux: server`. */
static bool is_event(EgSpan line, EgSpan word) {
  if (eg_span_get_length(word) < 2 || !eg_span_strip_suffix(&word, ":"))
    return false;
  EgSpan after = {word.end + 1, line.end};
  guint64 number;
  return eg_span_is_empty(after) || eg_span_starts_with(after, "  ") || eg_span_find(word, ":") ||
         is_number(get_previous_word(line, word), 10, &number) ||
         is_thread_or_cpu(skip_unused_fields((EgSpan){line.start, word.start}));
}

/* Without perf's padding, as other tools write this format and as web pages show it. */
static bool is_unpadded(EgSpan line) {
  for (const char *at = line.start + 1; at < line.end && *at != '\t'; at++)
    if (at[-1] == ' ' && *at == ' ')
      return false;
  return true;
}

/* Returns the text after the fields. */
static EgSpan parse_around_time(EgSpan line, EgSpan time, EgScriptHeader *header) {
  header->fields |= EG_FIELD_TIME;
  parse_task((EgSpan){line.start, time.start}, is_unpadded(line), header);
  EgSpan rest = {time.end, line.end};
  EgSpan lookahead = rest;
  EgSpan word = eg_span_consume_word(&lookahead);
  if (is_number(word, 10, &header->period) && get_field_width(line, word) < ADDRESS_WIDTH) {
    header->fields |= EG_FIELD_PERIOD;
    rest = lookahead;
    word = eg_span_consume_word(&lookahead);
  }
  if (eg_span_get_length(word) < 2 || !eg_span_strip_suffix(&word, ":") ||
      eg_span_starts_with(word, "PERF_RECORD_"))
    return rest;
  header->fields |= EG_FIELD_EVENT;
  header->event = word;
  return lookahead;
}

static EgSpan parse_without_time(EgSpan line, EgScriptHeader *header) {
  const char *record = eg_span_find(line, "PERF_RECORD_");
  EgSpan task = {line.start, record ? record : find_frame(line, line).start};
  EgSpan rest = {task.end, line.end};
  for (EgSpan lookahead = task, word; !eg_span_is_empty(word = eg_span_consume_word(&lookahead));) {
    if (is_event(line, word)) {
      header->fields |= EG_FIELD_EVENT;
      header->event = (EgSpan){word.start, word.end - 1};
      task.end = word.start;
      rest.start = word.end;
      break;
    }
  }
  EgSpan last = eg_span_get_last_word(task);
  if (get_field_width(line, last) >= PERIOD_WIDTH && is_number(last, 10, &header->period)) {
    header->fields |= EG_FIELD_PERIOD;
    task.end = last.start;
  }
  parse_task(task, false, header);
  return rest;
}

static EgSpan find_time(EgSpan line, guint64 *time) {
  EgSpan word;
  do
    word = eg_span_consume_word(&line);
  while (!eg_span_is_empty(word) && !parse_time(word, time));
  return word;
}

EgScriptHeader eg_script_parse_header(EgSpan line) {
  EgScriptHeader header = {0};
  EgSpan time = find_time(line, &header.time);
  EgSpan rest = eg_span_trim(eg_span_is_empty(time) ? parse_without_time(line, &header)
                                                    : parse_around_time(line, time, &header));
  if (eg_span_consume_prefix(&rest, "PERF_RECORD_"))
    header.record = rest;
  else
    header.frame = find_frame(line, rest);
  return header;
}
