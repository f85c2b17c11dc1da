#include "symbols/locate/source-text.h"

#include "base/error.h"
#include "base/files.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>

constexpr off_t MAX_BYTES = 16 << 20;
constexpr guint MAX_LINES = 500000;
constexpr guint MAX_LINE_CHARACTERS = 1000; /* laying out one minified line can take minutes */
constexpr gunichar PARAGRAPH_SEPARATOR = 0x2029;
constexpr gunichar LINE_SEPARATOR = 0x2028;

static char *sanitize_text(const char *bytes, gsize length, GError **error) {
  g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)length);
  g_autoptr(GString) text = g_string_sized_new(length);
  guint line_count = 0;
  guint column = 0;
  for (const char *cursor = valid; *cursor; cursor = g_utf8_next_char(cursor)) {
    gunichar character = g_utf8_get_char(cursor);
    /* A text view would start a line at each of these. */
    if (character == '\r' || character == PARAGRAPH_SEPARATOR || character == LINE_SEPARATOR)
      continue;
    column = character == '\n' ? 0 : column + 1;
    line_count += character == '\n';
    if (column <= MAX_LINE_CHARACTERS)
      g_string_append_unichar(text, character);
    else if (column == MAX_LINE_CHARACTERS + 1)
      g_string_append(text, "…");
  }
  if (line_count > MAX_LINES) {
    eg_set_error(error, EG_ERROR_LIMIT, _("It has too many lines to show."));
    return NULL;
  }
  if (text->len > 0 && text->str[text->len - 1] == '\n')
    g_string_truncate(text, text->len - 1);
  return g_string_free(g_steal_pointer(&text), false);
}

char *eg_source_text_read(const char *path, gint64 *mtime, GError **error) {
  struct stat status;
  g_autoptr(GError) open_error = NULL;
  int fd = eg_open_regular_file(path, &status, &open_error);
  if (fd < 0) {
    eg_set_error(error, EG_ERROR_UNREADABLE, _("It cannot be read: %s."), open_error->message);
    return NULL;
  }
  g_autoptr(GInputStream) file = g_unix_input_stream_new(fd, true);
  /* Files in /proc report a size of 0, and reading some of them blocks or has side effects. */
  if (status.st_size == 0 || status.st_size > MAX_BYTES) {
    eg_set_error(error, EG_ERROR_LIMIT, status.st_size ? _("It is too large to show.") : _("It is empty."));
    return NULL;
  }
  gsize length = (gsize)status.st_size;
  g_autofree char *bytes = g_malloc(length);
  if (!g_input_stream_read_all(file, bytes, length, &length, NULL, error))
    return NULL;
  if (memchr(bytes, '\0', length)) {
    eg_set_error(error, EG_ERROR_UNRECOGNIZED, _("It is not a text file."));
    return NULL;
  }
  *mtime = eg_file_get_mtime(&status);
  return sanitize_text(bytes, length, error);
}
