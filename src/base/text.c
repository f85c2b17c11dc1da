#include "base/text.h"

#include "base/span.h"

/* Returns the length in bytes of the character at `text`, or 0 if it is not printable. */
static gsize get_printable_length(const char *text, gsize remaining) {
  if (*text >= ' ' && *text <= '~')
    return 1;
  gunichar character = g_utf8_get_char_validated(text, (gssize)remaining);
  if (character > 0x10ffff || g_unichar_iscntrl(character) || character == 0xfffe || character == 0xffff)
    return 0;
  return (gsize)(g_utf8_next_char(text) - text);
}

bool eg_text_is_printable(const char *text, gsize length) {
  /* Nearly all text is ASCII, and the compiler vectorizes this loop. */
  guint8 is_special = false;
  for (gsize at = 0; at < length; at++)
    is_special |= (guint8)(text[at] - ' ') > '~' - ' ';
  for (gsize at = 0, step; is_special && at < length; at += step)
    if (!(step = get_printable_length(text + at, length - at)))
      return false;
  return true;
}

char *eg_text_make_printable(const char *text, gsize length) {
  GString *result = g_string_sized_new(length);
  for (gsize at = 0; at < length;) {
    gsize step = get_printable_length(text + at, length - at);
    if (step)
      g_string_append_len(result, text + at, (gssize)step);
    else
      g_string_append_printf(result, "\\x%02x", (guchar)text[at]);
    at += MAX(step, 1);
  }
  return g_string_free(result, false);
}

/* A control sequence ends with a letter or the like, and an operating-system command with BEL or ESC and a
 * backslash. */
static const char *skip_escape(const char *at, const char *end) {
  char kind = at + 1 < end ? at[1] : '\0';
  for (at = MIN(at + 2, end); at < end && (kind == '[' || kind == ']'); at++)
    if (kind == '[' ? *at >= '@' : *at == '\a' || (*at == '\\' && at[-1] == '\033'))
      return at + 1;
  return at + (kind == '(' && at < end);
}

void eg_text_strip_escapes(GString *plain, const char *text, gsize length) {
  g_string_truncate(plain, 0);
  for (const char *end = text + length; text < end;) {
    const char *escape = memchr(text, '\033', (gsize)(end - text));
    g_string_append_len(plain, text, (escape ? escape : end) - text);
    text = escape ? skip_escape(escape, end) : end;
  }
}

/* g_string_replace() would move the rest of the text for each one. */
void eg_text_replace_no_break_spaces(GString *text) {
  char *end = memmem(text->str, text->len, EG_NO_BREAK_SPACE, strlen(EG_NO_BREAK_SPACE));
  if (!end)
    return;
  for (EgSpan rest = {end, text->str + text->len}; !eg_span_is_empty(rest);)
    *end++ = (char)(eg_span_consume_prefix(&rest, EG_NO_BREAK_SPACE) ? ' ' : *rest.start++);
  g_string_truncate(text, (gsize)(end - text->str));
}

bool eg_text_starts_with_any(const char *text, const char *const *prefixes) {
  while (*prefixes && !g_str_has_prefix(text, *prefixes))
    prefixes++;
  return *prefixes != NULL;
}

const char *eg_path_get_basename(const char *path) {
  bool is_windows = g_ascii_isalpha(path[0]) && path[1] == ':';
  const char *name = path;
  for (const char *at = path; *at; at++)
    if (at[1] && (*at == '/' || (is_windows && *at == '\\')))
      name = at + 1;
  return name;
}

const char *eg_path_get_display_name(const char *path) {
  static const char *const generic_names[] = {"mod.rs", "__init__.py", "index.js", NULL};
  const char *name = eg_path_get_basename(path);
  if (name == path || !g_strv_contains(generic_names, name))
    return name;
  const char *directory = name - 1;
  while (directory > path && directory[-1] != '/' && directory[-1] != '\\')
    directory--;
  return directory;
}

char *eg_format_command_line(char *const *argv) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (char *const *argument = argv; *argument; argument++) {
    bool is_plain =
        **argument && !(*argument)[strspn(*argument, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-/,:=@%")];
    g_autofree char *quoted = is_plain ? g_strdup(*argument) : g_shell_quote(*argument);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
  }
  return eg_text_make_printable(line->str, line->len);
}

char *eg_format_hex(const guint8 *bytes, gsize length) {
  GString *hex = g_string_sized_new(2 * length);
  for (gsize i = 0; i < length; i++)
    g_string_append_printf(hex, "%02x", bytes[i]);
  return g_string_free(hex, false);
}

char *eg_format_short_position(const char *file, guint32 line) {
  return file && line ? g_strdup_printf("%s:%u", eg_path_get_display_name(file), line) : NULL;
}
