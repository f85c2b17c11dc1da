#pragma once

#include "app/document/document.h"

#include <gtk/gtk.h>

/* Starts a job that locates the source `file` of `document`, and opens it at `line` in the user's editor.
 * Reports a failure, or a NULL `file`, as a toast in the window of `widget`. */
void eg_open_in_editor(GtkWidget *widget, const EgDocument *document, const char *file, guint32 line);
