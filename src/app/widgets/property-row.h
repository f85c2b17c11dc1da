#pragma once

#include <gtk/gtk.h>

/* A list row with a caption, a value, and a button that copies the value. */
#define EG_TYPE_PROPERTY_ROW (eg_property_row_get_type())
G_DECLARE_FINAL_TYPE(EgPropertyRow, eg_property_row, EG, PROPERTY_ROW, GtkListBoxRow)

/* Returns a floating reference to an empty row. */
EgPropertyRow *eg_property_row_new(void);

/* Copies `caption` and `value`. If `full_value` is not NULL, it is the tooltip and the text that the button
 * copies. */
void eg_property_row_set_content(EgPropertyRow *self, const char *caption, const char *value,
                                 const char *full_value);
