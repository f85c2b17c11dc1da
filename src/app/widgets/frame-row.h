#pragma once

#include "render/palette.h"

#include <gtk/gtk.h>

/* A list row for a frame or a source line, with a swatch, a title and a detail text. */
#define EG_TYPE_FRAME_ROW (eg_frame_row_get_type())
G_DECLARE_FINAL_TYPE(EgFrameRow, eg_frame_row, EG, FRAME_ROW, GtkListBoxRow)

/* Returns the row of `list` at `index`, and first appends one if `index` equals the row count. Reuse is
 * faster than creation. `list` owns the result. */
EgFrameRow *eg_frame_row_ensure_at_index(GtkListBox *list, guint index);

/* Copies `title` and `detail`, which may be NULL. Shows a swatch for `style`, unless that is
 * EG_N_FRAME_STYLES. `id` is any value of the caller's. */
void eg_frame_row_set_content(EgFrameRow *self, EgFrameStyle style, const char *title, const char *detail,
                              guint32 id);

/* Returns the `id` last passed to eg_frame_row_set_content(). */
guint32 eg_frame_row_get_id(const EgFrameRow *self);

/* Shows or hides the swatch, until the next call of eg_frame_row_set_content(). */
void eg_frame_row_set_swatch_visible(EgFrameRow *self, bool is_visible);
