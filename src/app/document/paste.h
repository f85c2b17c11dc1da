#pragma once

#include <gtk/gtk.h>

/* Clipboard text as a memory file, which exists as long as its GFile. */

/* Starts to copy the text of `clipboard` into a memory file. Holds a reference to `owner`, a GObject, and
 * calls `callback` with it as the source object. */
void eg_paste_read_async(GdkClipboard *clipboard, gpointer owner, GAsyncReadyCallback callback);

/* Returns the memory file, or NULL with `error` set. The caller owns the reference. */
GFile *eg_paste_read_finish(GAsyncResult *result, GError **error);

/* Returns the display name of `file`, such as "Pasted Text 2"; or NULL if `file` is not pasted text. The
 * result is valid as long as `file`. */
const char *eg_paste_get_name(GFile *file);
