#include "loader/call-tree/number.h"
#include "base/span.h"

constexpr int GROUP_LENGTH = 3;

static bool consume_space_or_apostrophe(EgSpan *text) {
  return eg_span_consume_prefix(text, " ") || eg_span_consume_prefix(text, "\xc2\xa0") ||
         eg_span_consume_prefix(text, "\xa0") || eg_span_consume_prefix(text, "\xe2\x80\xaf") ||
         eg_span_consume_prefix(text, "'") || eg_span_consume_prefix(text, "’");
}

static gsize count_digits(const char *text) {
  return strspn(text, "0123456789");
}

bool eg_number_is_ambiguous(const char *text) {
  gsize length = count_digits(text);
  return length >= 1 && length <= GROUP_LENGTH && text[0] != '0' && text[length] &&
         strchr(".,", text[length]) && count_digits(text + length + 1) == GROUP_LENGTH &&
         !strpbrk(text + length + 1, ".,eE");
}

char eg_detect_decimal_separator(const char *text) {
  const char *first = strpbrk(text, ".,");
  if (!first || eg_number_is_ambiguous(text) || !g_ascii_isdigit(first[1]))
    return 0;
  char other = *first == '.' ? ',' : '.';
  return strpbrk(first + 1, ".,") ? other : *first;
}

bool eg_parse_localized_number(const char *text, char decimal_separator, EgCount *count, const char **unit) {
  decimal_separator =
      eg_detect_decimal_separator(text) ? eg_detect_decimal_separator(text) : decimal_separator;
  g_autoptr(GString) plain = g_string_new(NULL);
  EgSpan rest = {text, text + strlen(text)};
  for (bool is_fraction = false; !eg_span_is_empty(rest);) {
    EgSpan after = rest;
    if (g_ascii_isdigit(*rest.start)) {
      g_string_append_c(plain, *rest.start++);
    } else if (*rest.start == decimal_separator && !is_fraction) {
      g_string_append_c(plain, '.');
      rest.start++;
      is_fraction = true;
    } else if (!is_fraction &&
               (eg_span_consume_prefix(&after, ".") || eg_span_consume_prefix(&after, ",") ||
                consume_space_or_apostrophe(&after)) &&
               count_digits(after.start) == GROUP_LENGTH) {
      rest = after;
    } else {
      break;
    }
  }
  gsize exponent = g_ascii_tolower(*rest.start) == 'e' ? strspn(rest.start, "eE+-0123456789") : 0;
  g_string_append_len(plain, rest.start, (gssize)exponent);
  rest.start += exponent;
  consume_space_or_apostrophe(&rest);
  *unit = rest.start;
  return eg_count_parse(plain->str, plain->str + plain->len, count);
}
