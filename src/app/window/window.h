#pragma once

#include "app/window/page.h"

/* The application window, with a tab for each document. */
#define EG_TYPE_WINDOW (eg_window_get_type())
G_DECLARE_FINAL_TYPE(EgWindow, eg_window, EG, WINDOW, AdwApplicationWindow)

/* Returns a new, hidden window without tabs. GTK owns the reference. */
EgWindow *eg_window_new(GtkApplication *application);

/* Opens `file` in a new tab. If a tab has it already, selects and reloads that tab. */
void eg_window_open_file(EgWindow *self, GFile *file);

/* Adds and selects a tab for `document`, which must not have a profile yet. Takes a reference to
 * `document`. */
void eg_window_add_document(EgWindow *self, EgDocument *document);
