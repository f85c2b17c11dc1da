#include "loader/perf-script/syntax.h"

#include "loader/common/lines.h"

constexpr int ADDRESS_WIDTH = 16;
constexpr int MAX_COMMAND_LENGTH = 16;

/* The address that starts the line; empty if none does. */
static EgSpan get_leading_address(EgSpan line) {
  EgSpan rest = eg_span_trim(line);
  const char *start = rest.start;
  while (rest.start < rest.end && g_ascii_isxdigit(*rest.start))
    rest.start++;
  bool is_address = rest.start - start <= ADDRESS_WIDTH && (eg_span_is_empty(rest) || *rest.start == ' ');
  return (EgSpan){start, is_address ? rest.start : start};
}

/* A padded command such as `dd` ends in the same column as an address whose tab was lost, but is shorter. */
static bool is_aligned_frame(EgSpan line) {
  /* Fast path: nearly every line starts with a tab and a full-width address. */
  const char *text = line.start;
  if (eg_span_get_length(line) > 1 + ADDRESS_WIDTH && text[0] == '\t' && (text[1] == ' ' || text[1] == 'f') &&
      g_ascii_isxdigit(text[ADDRESS_WIDTH]) && text[ADDRESS_WIDTH + 1] == ' ')
    return true;
  EgSpan address = get_leading_address(line);
  return !eg_span_is_empty(address) && (*line.start == '\t' || address.end > line.start + ADDRESS_WIDTH ||
                                        eg_span_get_length(address) == ADDRESS_WIDTH);
}

/* Web pages and mail clients can remove the indentation. */
static bool is_unindented_frame(EgSpan line) {
  return !eg_span_is_empty(get_leading_address(line)) && eg_span_ends_with(line, ")") &&
         eg_span_find(line, " (");
}

static bool matches_layout(const EgScriptLayout *layout, const EgScriptHeader *header) {
  return (header->fields & EG_FIELD_TIME) || !eg_span_is_empty(header->record) ||
         (layout->has_headers && (header->fields & layout->required) == layout->required &&
          eg_span_get_length(header->command) <= MAX_COMMAND_LENGTH);
}

EgScriptLineKind eg_script_classify_line(const EgScriptLayout *layout, EgSpan line, bool follows_frame,
                                         EgScriptHeader *header) {
  if (eg_span_is_empty(line))
    return EG_SCRIPT_BLANK;
  if (is_aligned_frame(line))
    return EG_SCRIPT_FRAME;
  if (eg_span_starts_with(line, "# ") || (eg_span_get_length(line) == 1 && *line.start == '#'))
    return EG_SCRIPT_COMMENT;
  if (*line.start == '|' || (*line.start == '\t' && eg_span_find(line, "\tinsn:")))
    return EG_SCRIPT_EXTRA;
  *header = eg_script_parse_header(line);
  if (header->fields & EG_FIELD_TIME)
    return EG_SCRIPT_HEADER;
  bool is_padded = (header->fields & EG_FIELD_PADDED_COMMAND) && header->fields != EG_FIELD_PADDED_COMMAND;
  if (!is_padded && eg_span_is_empty(header->frame)) {
    if (is_unindented_frame(line))
      return EG_SCRIPT_FRAME;
    if (follows_frame && eg_span_starts_with(line, "  "))
      return EG_SCRIPT_SOURCE_LINE;
  }
  if (follows_frame && layout->has_chains && !is_padded && eg_is_blank(*line.start))
    return EG_SCRIPT_EXTRA;
  return matches_layout(layout, header) ? EG_SCRIPT_HEADER : EG_SCRIPT_UNKNOWN;
}

typedef struct {
  guint n_frames;
  guint n_chained;   /* frames that are clearly part of a call chain */
  guint n_headers;   /* unambiguous headers, and those that a frame follows */
  guint n_timed;     /* those with a time */
  guint n_ambiguous; /* all other lines, except comments and a frame's extra lines */
  EgScriptFields shared_fields;
} LineStatistics;

static bool is_unambiguous_header(const EgScriptHeader *header) {
  bool has_frame = !eg_span_is_empty(header->frame);
  if (!eg_span_is_empty(header->record) || (has_frame && header->fields))
    return true;
  return (header->fields & EG_FIELD_THREAD) && (header->fields & (EG_FIELD_TIME | EG_FIELD_PADDED_COMMAND));
}

static void count_header(LineStatistics *statistics, const EgScriptHeader *header) {
  statistics->n_headers++;
  statistics->n_timed += (header->fields & EG_FIELD_TIME) != 0;
  if (eg_span_is_empty(header->record))
    statistics->shared_fields &= header->fields;
}

static LineStatistics collect_line_statistics(const char *prefix, gsize length) {
  static const EgScriptLayout permissive_layout = {.has_headers = true, .has_chains = true};
  LineStatistics statistics = {.shared_fields = EG_FIELD_THREAD | EG_FIELD_TIME | EG_FIELD_EVENT};
  EgScriptLineKind previous = EG_SCRIPT_COMMENT;
  EgScriptHeader header = {0};
  const char *end = prefix + length;
  for (EgLine line = {0}; eg_lines_read_next_from_memory(&prefix, end, &line);) {
    EgScriptHeader previous_header = header;
    bool is_previous_ambiguous = previous == EG_SCRIPT_HEADER && !is_unambiguous_header(&previous_header);
    bool follows_frame = previous == EG_SCRIPT_FRAME ||
                         (previous == EG_SCRIPT_HEADER && !eg_span_is_empty(previous_header.frame));
    EgScriptLineKind kind =
        eg_script_classify_line(&permissive_layout, eg_line_get_span(&line), follows_frame, &header);
    if (kind == EG_SCRIPT_FRAME) {
      statistics.n_frames++;
      statistics.n_chained +=
          *line.text == '\t' || previous == EG_SCRIPT_HEADER || previous == EG_SCRIPT_BLANK;
    }
    if (kind == EG_SCRIPT_FRAME && is_previous_ambiguous) {
      statistics.n_ambiguous--;
      count_header(&statistics, &previous_header);
    } else if (kind == EG_SCRIPT_HEADER && is_unambiguous_header(&header)) {
      count_header(&statistics, &header);
    } else {
      statistics.n_ambiguous += kind == EG_SCRIPT_HEADER || kind == EG_SCRIPT_UNKNOWN;
    }
    previous = kind;
  }
  return statistics;
}

EgScriptLayout eg_script_find_layout(const char *prefix, gsize length) {
  LineStatistics statistics = collect_line_statistics(prefix, length);
  if (statistics.n_headers + statistics.n_frames == 0) /* The prefix contains only comments. */
    return (EgScriptLayout){true, true, EG_FIELD_THREAD};
  /* A warning within a stack parses as a header without fields. */
  bool is_timed = statistics.n_timed > statistics.n_headers / 2;
  return (EgScriptLayout){statistics.n_headers > 0, statistics.n_chained > 0,
                          is_timed ? EG_FIELD_TIME : statistics.shared_fields};
}

/* Disassembly and symbol tables start their lines with addresses too, but without indentation or in columns.
 */
static bool has_bare_frames(const char *prefix, gsize length) {
  const char *end = prefix + length;
  for (EgLine line = {0}; eg_lines_read_next_from_memory(&prefix, end, &line);)
    if (line.length > 0 && is_aligned_frame(eg_line_get_span(&line)))
      return eg_is_blank(*line.text) &&
             get_leading_address(eg_line_get_span(&line)).end == line.text + 1 + ADDRESS_WIDTH;
  return false;
}

bool eg_script_probe(const char *prefix, gsize length) {
  if (memchr(prefix, '\0', MIN(length, 512)))
    return false;
  if (eg_span_find((EgSpan){prefix, prefix + MIN(length, 64)}, "# captured on"))
    return true;
  LineStatistics statistics = collect_line_statistics(prefix, length);
  bool has_fields = statistics.n_timed > 0 || (statistics.n_headers > 0 && statistics.shared_fields);
  if (!has_fields && !has_bare_frames(prefix, length))
    return statistics.n_headers > 0 && statistics.n_frames == 0 && statistics.n_ambiguous == 0;
  /* If samples have times and stacks, any number of perf's warnings is accepted. */
  return (statistics.n_timed > 0 && statistics.n_chained > 0) ||
         statistics.n_ambiguous < statistics.n_headers + statistics.n_frames;
}
