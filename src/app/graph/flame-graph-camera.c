/* The camera of the flame graph view: zooming, panning and the scrollbars. */

#include "app/document/document-view.h"
#include "app/graph/flame-graph-view-private.h"

#include <math.h>

constexpr guint ZOOM_ANIMATION_MS = 180;
constexpr double MIN_VISIBLE_FRACTION = 1e-10;
constexpr int ZOOM_MARGIN_ROWS = 2;
constexpr int SELECTION_MARGIN_ROWS = 4;
constexpr double DOMINANT_CHILD_FRACTION = 0.95;

static double get_visible_row_count(EgFlameGraphView *self) {
  EgViewport viewport = eg_flame_graph_view_get_viewport(self);
  return viewport.height / viewport.row_height;
}

static double get_max_scroll_offset(EgFlameGraphView *self) {
  return MAX(eg_document_get_flame_graph(self->document)->n_rows + 1 - get_visible_row_count(self), 0);
}

static EgCamera clamp_camera(EgFlameGraphView *self, EgCamera camera) {
  double width = CLAMP(camera.right - camera.left, MIN_VISIBLE_FRACTION, 1);
  double left = CLAMP(camera.left, 0, 1 - width);
  return (EgCamera){left, left + width, CLAMP(camera.scroll_offset, 0, get_max_scroll_offset(self))};
}

static void update_adjustments(EgFlameGraphView *self) {
  EgViewport viewport = eg_flame_graph_view_get_viewport(self);
  double content_width = viewport.width / (self->camera.right - self->camera.left);
  double hidden_height = get_max_scroll_offset(self) * viewport.row_height;
  self->is_updating_adjustments = true;
  gtk_adjustment_configure(self->adjustments[GTK_ORIENTATION_HORIZONTAL], self->camera.left * content_width,
                           0, round(content_width), viewport.width / 10, viewport.width * 0.9,
                           viewport.width);
  gtk_adjustment_configure(
      self->adjustments[GTK_ORIENTATION_VERTICAL],
      viewport.is_icicle ? viewport.scroll_offset : hidden_height - viewport.scroll_offset, 0,
      hidden_height + viewport.height, viewport.row_height, viewport.height * 0.9, viewport.height);
  self->is_updating_adjustments = false;
}

void eg_flame_graph_view_move_camera(EgFlameGraphView *self, EgCamera camera) {
  self->camera = clamp_camera(self, camera);
  self->visible_row_count = get_visible_row_count(self);
  update_adjustments(self);
  eg_flame_graph_view_repaint(self);
}

static void on_scrolled(EgFlameGraphView *self, GtkAdjustment *adjustment) {
  if (self->is_updating_adjustments || !self->document || !eg_document_get_flame_graph(self->document))
    return;
  EgCamera camera = self->camera;
  double value = gtk_adjustment_get_value(adjustment);
  if (adjustment == self->adjustments[GTK_ORIENTATION_VERTICAL]) {
    double rows = value / eg_flame_graph_view_get_viewport(self).row_height;
    camera.scroll_offset = eg_document_is_icicle(self->document) ? rows : get_max_scroll_offset(self) - rows;
  } else {
    camera.left = value / MAX(gtk_adjustment_get_upper(adjustment), 1);
    camera.right = camera.left + self->camera.right - self->camera.left;
  }
  self->camera = clamp_camera(self, camera);
  self->hovered_node = EG_INVALID_INDEX;
  eg_flame_graph_view_repaint(self);
}

void eg_flame_graph_view_set_adjustment(EgFlameGraphView *self, GtkOrientation orientation,
                                        GtkAdjustment *adjustment) {
  g_clear_object(&self->adjustments[orientation]);
  self->adjustments[orientation] =
      g_object_ref_sink(adjustment ? adjustment : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
  g_signal_connect_object(self->adjustments[orientation], "value-changed", G_CALLBACK(on_scrolled), self,
                          G_CONNECT_SWAPPED);
}

static void on_animation_frame(double progress, gpointer data) {
  EgFlameGraphView *self = data;
  const EgCamera *start = &self->animation_start;
  const EgCamera *end = &self->animation_end;
  if (self->document && eg_document_get_flame_graph(self->document))
    eg_flame_graph_view_move_camera(self,
                                    (EgCamera){adw_lerp(start->left, end->left, progress),
                                               adw_lerp(start->right, end->right, progress),
                                               adw_lerp(start->scroll_offset, end->scroll_offset, progress)});
}

/* Returns the depth of the first node without a dominant child, or 0 if that node is a leaf. */
static guint32 find_first_branch_depth(const EgFlameGraph *graph) {
  guint32 node_index = 0;
  double min_span = DOMINANT_CHILD_FRACTION * (double)graph->nodes[node_index].span;
  for (guint32 child; (child = eg_flame_graph_find_max_weight_child(graph, node_index)) != EG_INVALID_INDEX &&
                      (double)graph->nodes[child].span >= min_span;)
    node_index = child;
  return graph->nodes[node_index].n_children ? graph->nodes[node_index].depth : 0;
}

/* Start-up frames can fill a small window. For the root, the view then starts at the first branch. */
static double get_zoom_scroll_offset(EgFlameGraphView *self, guint32 node_index) {
  const EgFlameGraph *graph = eg_document_get_flame_graph(self->document);
  double depth = node_index ? graph->nodes[node_index].depth : find_first_branch_depth(graph);
  return depth > get_visible_row_count(self) * (node_index ? 0.5 : 0.7) ? depth - ZOOM_MARGIN_ROWS : 0;
}

static EgCamera get_node_camera(EgFlameGraphView *self, guint32 node_index) {
  const EgNode *nodes = eg_document_get_flame_graph(self->document)->nodes;
  return clamp_camera(
      self, (EgCamera){eg_compute_fraction(nodes[node_index].start, nodes[0].span),
                       node_index ? eg_compute_fraction(nodes[node_index].start + nodes[node_index].span,
                                                        nodes[0].span)
                                  : 1,
                       0});
}

void eg_flame_graph_view_fit_zoom_node(EgFlameGraphView *self, bool is_animated) {
  self->needs_initial_fit = gtk_widget_get_height(GTK_WIDGET(self)) == 0;
  self->animation_start = self->camera;
  self->animation_end = get_node_camera(self, eg_document_get_zoom_node(self->document));
  self->animation_end.scroll_offset =
      CLAMP(get_zoom_scroll_offset(self, eg_document_get_zoom_node(self->document)), 0,
            get_max_scroll_offset(self));
  self->hovered_node = EG_INVALID_INDEX;
  adw_animation_play(self->zoom_animation);
  if (!is_animated)
    adw_animation_skip(self->zoom_animation);
}

bool eg_flame_graph_view_is_zoom_node_fitted(EgFlameGraphView *self) {
  EgCamera fitted = get_node_camera(self, eg_document_get_zoom_node(self->document));
  double tolerance = (fitted.right - fitted.left) / 1000;
  return adw_animation_get_state(self->zoom_animation) == ADW_ANIMATION_PLAYING ||
         (fabs(fitted.left - self->camera.left) < tolerance &&
          fabs(fitted.right - self->camera.right) < tolerance);
}

void eg_flame_graph_view_zoom_by_factor(EgFlameGraphView *self, EgCamera from, double factor, double x) {
  double anchor = CLAMP(x / MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1), 0, 1);
  double min_width = MAX(eg_compute_fraction(1, eg_document_get_flame_graph(self->document)->nodes[0].span),
                         MIN_VISIBLE_FRACTION);
  double width = CLAMP((from.right - from.left) / factor, min_width, 1);
  double left = adw_lerp(from.left, from.right, anchor) - anchor * width;
  eg_flame_graph_view_move_camera(self, (EgCamera){left, left + width, self->camera.scroll_offset});
}

/* Returns the scroll offset that makes `node_index` visible, with a margin of rows if it is hidden now. */
static double get_reveal_scroll_offset(EgFlameGraphView *self, guint32 node_index) {
  double depth = eg_document_get_flame_graph(self->document)->nodes[node_index].depth;
  double min_offset = depth + 1 - get_visible_row_count(self);
  double margin = MIN(SELECTION_MARGIN_ROWS, floor((get_visible_row_count(self) - 1) / 2));
  return self->camera.scroll_offset < min_offset ? min_offset + margin
         : self->camera.scroll_offset > depth    ? depth - margin
                                                 : self->camera.scroll_offset;
}

void eg_flame_graph_view_handle_resize(EgFlameGraphView *self) {
  EgCamera camera = self->camera;
  guint32 node_index = eg_document_get_selected_node(self->document);
  double row =
      node_index == EG_INVALID_INDEX
          ? -1
          : eg_document_get_flame_graph(self->document)->nodes[node_index].depth - camera.scroll_offset;
  if (row >= 0 && row < self->visible_row_count)
    camera.scroll_offset = get_reveal_scroll_offset(self, node_index);
  eg_flame_graph_view_move_camera(self, camera);
}

void eg_flame_graph_view_scroll_to_node(EgFlameGraphView *self, guint32 node_index) {
  if (adw_animation_get_state(self->zoom_animation) == ADW_ANIMATION_PLAYING)
    return;
  EgCamera camera = self->camera;
  EgCamera bar = get_node_camera(self, node_index);
  if (bar.right <= camera.left || bar.left >= camera.right) {
    double width = camera.right - camera.left;
    camera.left =
        bar.right <= camera.left ? MAX(bar.left, bar.right - width) : MIN(bar.left, bar.right - width);
    camera.right = camera.left + width;
  }
  camera.scroll_offset = get_reveal_scroll_offset(self, node_index);
  if (camera.left != self->camera.left || camera.scroll_offset != self->camera.scroll_offset)
    eg_flame_graph_view_move_camera(self, camera);
}

void eg_flame_graph_view_init_camera(EgFlameGraphView *self) {
  self->camera.right = 1;
  self->zoom_animation =
      adw_timed_animation_new(GTK_WIDGET(self), 0, 1, ZOOM_ANIMATION_MS,
                              adw_callback_animation_target_new(on_animation_frame, self, NULL));
}
