#pragma once

#include "app/graph/flame-graph-view.h"
#include "render/painter.h"

#include <adwaita.h>

/* The visible region, in units that are independent of the widget's size and of the flame graph. */
typedef struct {
  double left; /* fractions of the root's width */
  double right;
  double scroll_offset; /* in rows, from the root */
} EgCamera;

struct _EgFlameGraphView {
  GtkWidget parent_instance;
  EgDocument *document;
  EgPainter *painter;
  GskRenderNode *cached_node; /* the rendered bars, without hover and selection; or NULL */
  guint32 hovered_node;

  EgCamera camera;
  double visible_row_count; /* when the camera last moved */
  bool needs_initial_fit;   /* the zoom node was fitted before the first allocation */
  EgCamera animation_start;
  EgCamera animation_end;
  AdwAnimation *zoom_animation;
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  bool is_updating_adjustments;

  double pointer_x;
  EgCamera gesture_start;
  bool is_panning;
  bool is_double_click;
  GtkWidget *menu;
};

/* flame-graph-view.c */

/* Returns the viewport for the current camera and size. The document must have a flame graph. */
EgViewport eg_flame_graph_view_get_viewport(EgFlameGraphView *self);

/* Discards the cached rendering, and queues a redraw. */
void eg_flame_graph_view_repaint(EgFlameGraphView *self);

/* flame-graph-camera.c */

/* Sets the camera to the full width, and creates the zoom animation. */
void eg_flame_graph_view_init_camera(EgFlameGraphView *self);

/* Uses `adjustment`, or a new one if it is NULL, for scrolling in `orientation`. */
void eg_flame_graph_view_set_adjustment(EgFlameGraphView *self, GtkOrientation orientation,
                                        GtkAdjustment *adjustment);

/* Sets the camera to `camera`, clamped to the graph, and updates the scrollbars. */
void eg_flame_graph_view_move_camera(EgFlameGraphView *self, EgCamera camera);

/* Moves the camera so that the zoom node fills the width, with an animation if `is_animated`. */
void eg_flame_graph_view_fit_zoom_node(EgFlameGraphView *self, bool is_animated);

/* Returns whether the zoom node fills the width, or an animation to that state is running. */
bool eg_flame_graph_view_is_zoom_node_fitted(EgFlameGraphView *self);

/* Magnifies the range of the camera `from` by `factor`, keeping the point at the widget coordinate `x`
 * fixed. */
void eg_flame_graph_view_zoom_by_factor(EgFlameGraphView *self, EgCamera from, double factor, double x);

/* Scrolls until `node_index` is visible. Does nothing during a zoom animation. */
void eg_flame_graph_view_scroll_to_node(EgFlameGraphView *self, guint32 node_index);

/* Updates the camera for a new allocation. If the selected node was visible, it remains so. */
void eg_flame_graph_view_handle_resize(EgFlameGraphView *self);

/* flame-graph-input.c */

/* Adds the event controllers, the tooltip and the context menu. */
void eg_flame_graph_view_init_input(EgFlameGraphView *self);
