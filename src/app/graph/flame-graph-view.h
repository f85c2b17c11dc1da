#pragma once

#include "app/document/document.h"

#include <gtk/gtk.h>

/* Draws the flame graph of a document. It implements GtkScrollable, and belongs in a GtkScrolledWindow. */
#define EG_TYPE_FLAME_GRAPH_VIEW (eg_flame_graph_view_get_type())
G_DECLARE_FINAL_TYPE(EgFlameGraphView, eg_flame_graph_view, EG, FLAME_GRAPH_VIEW, GtkWidget)

/* Binds `self` to `document`, and takes a reference to it. Call it once, before the first profile has
 * loaded. */
void eg_flame_graph_view_set_document(EgFlameGraphView *self, EgDocument *document);

/* Does the first of these that applies: fits the zoom node after a free zoom or pan, pops the zoom stack, or
 * clears the selection. */
void eg_flame_graph_view_zoom_back(EgFlameGraphView *self);

/* Sets `*left` and `*right` to the visible range, as fractions of the root's width. */
void eg_flame_graph_view_get_visible_range(const EgFlameGraphView *self, double *left, double *right);
