#pragma once

#include "model/analysis/line-weights.h"

#include <gtksourceview/gtksource.h>

/* Read-only, highlighted source, with weights before each line and its inlined calls after it.
 * Its parent must be a scrolled window.
 * Signals: `line-changed`; `line-activated` and `edit-requested`, about the current line; and
 * `call-activated`, with the index of one of the current line's inlined calls. */
#define EG_TYPE_SOURCE_VIEW (eg_source_view_get_type())
G_DECLARE_FINAL_TYPE(EgSourceView, eg_source_view, EG, SOURCE_VIEW, GtkSourceView)

/* Shows `text` with `weights`, and takes ownership of both. `path` determines the syntax highlighting. Moves
 * the cursor to `line`, unless `keeps_cursor` is true and the text is unchanged. */
void eg_source_view_set_content(EgSourceView *self, const char *path, char *text, EgLineWeights *weights,
                                guint32 line, bool keeps_cursor);

/* Frees the weights, and with them their reference to the flame graph. */
void eg_source_view_clear_weights(EgSourceView *self);

/* Returns the weights, or NULL if there are none. They are valid until they are replaced or cleared. */
const EgLineWeights *eg_source_view_get_weights(const EgSourceView *self);

/* Moves the cursor to `line`, counted from 1 and limited to the last line, and scrolls to it. */
void eg_source_view_go_to_line(EgSourceView *self, guint32 line);

/* Returns the line of the cursor, counted from 1. */
guint32 eg_source_view_get_line(EgSourceView *self);

/* Returns the number of lines in the text. */
guint32 eg_source_view_get_line_count(EgSourceView *self);

/* Returns the widget that draws the weights. `self` owns it. */
GtkWidget *eg_source_view_get_gutter(const EgSourceView *self);

/* Removes `self` from its parent and breaks its reference cycles. The owner must call this when it is
 * disposed. */
void eg_source_view_destroy(EgSourceView *self);
