#pragma once

#include <glib.h>

/* Returns whether `text` is valid UTF-8 without control characters, and so safe for a terminal and for
 * escaped XML. */
bool eg_text_is_printable(const char *text, gsize length);

/* Returns a copy of `text` with each unprintable byte written as \xNN. The caller frees the result with
 * g_free(). */
char *eg_text_make_printable(const char *text, gsize length);

/* Sets `plain` to `text` without terminal escape sequences, such as colors and hyperlinks. */
void eg_text_strip_escapes(GString *plain, const char *text, gsize length);

#define EG_NO_BREAK_SPACE "\xc2\xa0"

/* Replaces each U+00A0 in `text` with a space. Text copied from a web page often contains them. */
void eg_text_replace_no_break_spaces(GString *text);

/* Returns whether `text` starts with one of the NULL-terminated `prefixes`. */
bool eg_text_starts_with_any(const char *text, const char *const *prefixes);

/* Returns a pointer to the last component of the Unix or Windows `path`. */
const char *eg_path_get_basename(const char *path);

/* As eg_path_get_basename(), but includes the parent directory for generic file names: `vec/mod.rs`. */
const char *eg_path_get_display_name(const char *path);

/* Returns `argv` as one shell-quoted, printable string. The caller frees the result with g_free(). */
char *eg_format_command_line(char *const *argv);

/* Returns `length` bytes in lowercase hexadecimal. The caller frees the result with g_free(). */
char *eg_format_hex(const guint8 *bytes, gsize length);

/* Returns "util.h:42", or NULL if `file` is NULL or `line` is 0. The caller frees the result. */
char *eg_format_short_position(const char *file, guint32 line);
