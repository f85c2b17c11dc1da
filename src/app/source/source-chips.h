#pragma once

#include "model/analysis/line-weights.h"

#include <gtk/gtk.h>

/* Call chips: small labels after the end of a source line, for its inlined calls and then its real calls. All
 * coordinates are buffer coordinates. */

/* Appends to `snapshot` the chips of `weights` for the visible lines of `view`. */
void eg_draw_call_chips(GtkTextView *view, const EgLineWeights *weights, GtkSnapshot *snapshot);

/* Returns the index, among the inlined calls of its line, of the chip at (`x`, `y`); or EG_INVALID_INDEX. */
guint32 eg_hit_test_call_chips(GtkTextView *view, const EgLineWeights *weights, int x, int y);
