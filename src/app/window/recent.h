#pragma once

#include <gtk/gtk.h>

/* Profiles in the desktop's list of recent files. */

/* Adds `file` to the desktop's list of recent files. */
void eg_add_recent_file(GFile *file);

/* Returns a menu with a `win.open-uri` item for each recent profile that still exists, newest first. The menu
 * updates itself. The caller does not own the reference. */
GMenuModel *eg_get_recent_files_menu(void);
