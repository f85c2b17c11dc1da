#pragma once

#include "base/input.h"
#include "base/span.h"

constexpr guint EG_PROBE_SIZE = 64U << 10;

/* A borrowed line of text, without its line ending and trailing blanks. It is not NUL-terminated. */
typedef struct {
  const char *text;
  gsize length;
  guint64 number; /* from 1 */
  bool is_ended;  /* false for a last line with no newline */
} EgLine;

/* Returns the text of `line`. */
static inline EgSpan eg_line_get_span(const EgLine *line) {
  return (EgSpan){line->text, line->text + line->length};
}

/* Consumes the next line into `line`, which is initially zeroed and valid until the next peek. Returns false
 * at the end of `input`, and also, with `error` set, for a line longer than EG_MAX_LINE_BYTES. */
bool eg_lines_read_next(EgInput *input, EgLine *line, GError **error);

/* As eg_lines_read_next(), for the text [`*text`, `end`). Advances `*text`. */
bool eg_lines_read_next_from_memory(const char **text, const char *end, EgLine *line);

/* Returns the first EG_PROBE_SIZE bytes of `input`, or all if it is shorter, and sets `length`. Text other
 * than JSON is extended to the end of a line. The result is valid until the next peek. Returns NULL and sets
 * `error` on failure. */
const char *eg_lines_peek_prefix(EgInput *input, gsize *length, GError **error);
