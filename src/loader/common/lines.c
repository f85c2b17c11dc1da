#include "loader/common/lines.h"

#include "base/error.h"
#include "base/json.h"
#include "base/limits.h"

#include <glib/gi18n.h>

constexpr int PREFETCH_DISTANCE = 2048;

/* Returns the first CR or LF, or NULL: old Mac files end their lines with CR alone. One vectorized pass is
 * faster than a memchr() for each. */
static const char *find_line_end(const char *text, gsize length) {
  typedef char Block __attribute__((vector_size(16)));
  gsize offset = 0;
  for (Block block; offset + sizeof block <= length; offset += sizeof block) {
    memcpy(&block, text + offset, sizeof block);
    Block matches = (block == '\n') | (block == '\r');
    guint64 words[2];
    memcpy(words, &matches, sizeof words);
    if (words[0] | words[1])
      return text + offset + (words[0] ? 0 : 8) + __builtin_ctzll(GUINT64_FROM_LE(words[!words[0]])) / 8;
  }
  for (; offset < length; offset++)
    if (text[offset] == '\n' || text[offset] == '\r')
      return text + offset;
  return NULL;
}

/* `line_end` is NULL if the text ends first. */
static void consume_line(const char **text, const char *line_end, const char *end, EgLine *line) {
  *line = (EgLine){*text, (gsize)((line_end ? line_end : end) - *text), line->number + 1, line_end != NULL};
  *text = line_end ? line_end + 1 + (line_end[0] == '\r' && line_end + 1 < end && line_end[1] == '\n') : end;
  while (line->length > 0 && (line->text[line->length - 1] == ' ' || line->text[line->length - 1] == '\t'))
    line->length--;
}

bool eg_lines_read_next_from_memory(const char **text, const char *end, EgLine *line) {
  if (*text == end)
    return false;
  consume_line(text, find_line_end(*text, (gsize)(end - *text)), end, line);
  return true;
}

static guint64 count_line_endings(const char *text, gsize length) {
  guint64 count = 0;
  const char *end = text + length;
  for (EgLine line = {0}; eg_lines_read_next_from_memory(&text, end, &line);)
    count += (guint64)line.is_ended;
  return count;
}

/* Peeks through the ending of the line that contains `offset`, and sets `length` to that many bytes. `number`
 * is the line number at the input's position. */
static const char *peek_line(EgInput *input, gsize offset, guint64 number, gsize *length, GError **error) {
  for (gsize requested = offset + 2;; requested = 2 * *length) {
    const char *text = (const char *)eg_input_peek(input, requested, length);
    const char *end = *length > offset ? find_line_end(text + offset, *length - offset) : NULL;
    if ((end ? (gsize)(end - text) : *length) > offset + EG_MAX_LINE_BYTES) {
      eg_set_error(error, EG_ERROR_LIMIT, _("Line %lu is longer than the limit of %u MiB."),
                   (gulong)(number + count_line_endings(text, offset)), EG_MAX_LINE_BYTES >> 20);
      return NULL;
    }
    if (end && end + 1 < text + *length)
      *length = (gsize)(end - text) + 1 + (end[0] == '\r' && end[1] == '\n');
    else if (*length >= requested)
      continue;
    return text;
  }
}

bool eg_lines_read_next(EgInput *input, EgLine *line, GError **error) {
  gsize length;
  const char *text = peek_line(input, 0, line->number + 1, &length, error);
  if (!text || length == 0 || !eg_input_skip(input, length))
    return false;
  /* The hardware prefetcher does not cross page boundaries. */
  for (gsize at = 0; at < MIN(length, PREFETCH_DISTANCE); at += 64)
    __builtin_prefetch(text + PREFETCH_DISTANCE + at);
  const char *end = text + length;
  const char *line_end = end - (end[-1] == '\n');
  line_end -= line_end > text && line_end[-1] == '\r';
  consume_line(&text, line_end < end ? line_end : NULL, end, line);
  return true;
}

const char *eg_lines_peek_prefix(EgInput *input, gsize *length, GError **error) {
  const char *prefix = (const char *)eg_input_peek(input, EG_PROBE_SIZE, length);
  if (*length >= EG_PROBE_SIZE && !memchr(prefix, '\0', EG_PROBE_SIZE) &&
      !eg_json_probe(prefix, EG_PROBE_SIZE))
    prefix = peek_line(input, EG_PROBE_SIZE - 1, 1, length, error);
  else
    *length = MIN(*length, EG_PROBE_SIZE);
  return prefix && eg_input_check_error(input, error) ? prefix : NULL;
}
