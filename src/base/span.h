#pragma once

#include <glib.h>
#include <stdckdint.h>

/* The borrowed text [`start`, `end`), which is not NUL-terminated. */
typedef struct {
  const char *start;
  const char *end;
} EgSpan;

/* Returns whether `character` is a space or a tab. */
static inline bool eg_is_blank(char character) {
  return character == ' ' || character == '\t';
}

/* Returns the length of `text` in bytes. */
static inline gsize eg_span_get_length(EgSpan text) {
  return (gsize)(text.end - text.start);
}

static inline bool eg_span_is_empty(EgSpan text) {
  return text.start == text.end;
}

/* Returns a NUL-terminated copy of `text`. The caller frees the result with g_free(). */
static inline char *eg_span_dup(EgSpan text) {
  return text.start ? g_strndup(text.start, eg_span_get_length(text)) : g_strdup("");
}

/* Returns `text` without leading and trailing blanks. */
static inline EgSpan eg_span_trim(EgSpan text) {
  while (text.start < text.end && eg_is_blank(*text.start))
    text.start++;
  while (text.start < text.end && eg_is_blank(text.end[-1]))
    text.end--;
  return text;
}

/* Returns the first occurrence of the non-empty `substring` in `text`, or NULL. */
static inline const char *eg_span_find(EgSpan text, const char *substring) {
  /* On a short line, memchr rejects faster than memmem initializes. */
  const char *first =
      eg_span_is_empty(text) ? NULL : memchr(text.start, *substring, eg_span_get_length(text));
  return first ? memmem(first, (gsize)(text.end - first), substring, strlen(substring)) : NULL;
}

static inline bool eg_span_starts_with(EgSpan text, const char *prefix) {
  return eg_span_get_length(text) >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool eg_span_ends_with(EgSpan text, const char *suffix) {
  return eg_span_get_length(text) >= strlen(suffix) &&
         memcmp(text.end - strlen(suffix), suffix, strlen(suffix)) == 0;
}

/* The consume and strip functions that return bool leave `text` unchanged if they return false. */

/* Removes `prefix` from the start of `text`. Returns false if it is absent. */
static inline bool eg_span_consume_prefix(EgSpan *text, const char *prefix) {
  if (!eg_span_starts_with(*text, prefix))
    return false;
  text->start += strlen(prefix);
  return true;
}

/* Removes `suffix` from the end of `text`. Returns false if it is absent. */
static inline bool eg_span_strip_suffix(EgSpan *text, const char *suffix) {
  if (!eg_span_ends_with(*text, suffix))
    return false;
  text->end -= strlen(suffix);
  return true;
}

/* Removes the leading digits of `text` and parses them into `number`. `base` is 10 or 16. Returns false if
 * there are none, or if they exceed 64 bits. */
static inline bool eg_span_consume_number(EgSpan *text, guint base, guint64 *number) {
  const char *at = text->start;
  guint64 value = 0;
  for (; at < text->end && (base == 16 ? g_ascii_isxdigit(*at) : g_ascii_isdigit(*at)); at++)
    if (ckd_mul(&value, value, base) ||
        ckd_add(&value, value, (guint64)(*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10)))
      return false;
  if (at == text->start)
    return false;
  text->start = at;
  *number = value;
  return true;
}

/* Removes `prefix` and a number in `base` from the end of `text`, as in `:12` or `+0x1f`, and sets `number`.
 * Returns false if they are absent. */
static inline bool eg_span_strip_number(EgSpan *text, const char *prefix, guint base, guint64 *number) {
  EgSpan rest = *text;
  while (rest.end > rest.start &&
         (base == 16 ? g_ascii_isxdigit(rest.end[-1]) : g_ascii_isdigit(rest.end[-1])))
    rest.end--;
  EgSpan digits = {rest.end, text->end};
  if (!eg_span_strip_suffix(&rest, prefix) || !eg_span_consume_number(&digits, base, number))
    return false;
  *text = rest;
  return true;
}

/* Removes and returns the first blank-separated word of `text`. The result is empty if there is none. */
static inline EgSpan eg_span_consume_word(EgSpan *text) {
  while (text->start < text->end && eg_is_blank(*text->start))
    text->start++;
  const char *start = text->start;
  while (text->start < text->end && !eg_is_blank(*text->start))
    text->start++;
  return (EgSpan){start, text->start};
}

/* Returns the last blank-separated word of `text`, which is empty if there is none. */
static inline EgSpan eg_span_get_last_word(EgSpan text) {
  text = eg_span_trim(text);
  const char *start = text.end;
  while (start > text.start && !eg_is_blank(start[-1]))
    start--;
  return (EgSpan){start, text.end};
}
