#pragma once

#include <gtk/gtk.h>

/* Returns a static string that names what `window` shows. */
typedef const char *(*EgFrameContentFunc)(GtkWidget *window);

/* With G_MESSAGES_DEBUG=frames, logs the duration of each frame that `window` paints, with the result of
 * `get_content`. The benchmark parses these messages. Call it before `window` is realized. */
void eg_log_frames(GtkWidget *window, EgFrameContentFunc get_content);
