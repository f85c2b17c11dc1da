#pragma once

#include <glib.h>

/* Returns the source file `path` as valid UTF-8 in which only '\n' breaks lines, so that line numbers match
 * the compiler's. Truncates each line to 1,000 characters. Stores the file's modification time, in
 * microseconds, in `mtime`. Returns NULL, with a translated `error`, if the file is not regular, or is
 * unreadable, empty, binary or too large. The caller frees the result with g_free(). */
[[nodiscard]] char *eg_source_text_read(const char *path, gint64 *mtime, GError **error);
