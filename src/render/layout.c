#include "render/layout.h"

#include <math.h>

/* Bars are clipped this many pixels outside the viewport, which hides their corners and outline. */
constexpr int CLIP_MARGIN = 8;

/* A subpixel run has a single colour, so its width in pixels is limited. */
constexpr int MAX_RUN_WIDTH = 6;

static double convert_x_to_offset(const EgViewport *viewport, double x) {
  return viewport->left + (viewport->right - viewport->left) * x / viewport->width;
}

static double convert_offset_to_x(const EgViewport *viewport, guint64 offset) {
  return ((double)offset - viewport->left) * viewport->width / (viewport->right - viewport->left);
}

static guint32 find_node_at_x(const EgFlameGraph *graph, const EgViewport *viewport, guint32 row, double x) {
  double offset = convert_x_to_offset(viewport, x);
  if (offset >= (double)graph->nodes[0].span)
    return graph->row_starts[row + 1];
  return eg_flame_graph_find_node_in_row(graph, row, offset > 0 ? (guint64)offset : 0);
}

static double convert_y_to_row(const EgViewport *viewport, double y) {
  return floor(((viewport->is_icicle ? y : viewport->height - y) + viewport->scroll_offset) /
               viewport->row_height);
}

static bool is_viewport_empty(const EgViewport *viewport) {
  return viewport->right <= viewport->left || viewport->width <= 0;
}

EgBar eg_layout_get_bar(const EgFlameGraph *graph, const EgViewport *viewport, guint32 node_index) {
  const EgNode *node = &graph->nodes[node_index];
  double left =
      is_viewport_empty(viewport) ? 0 : MAX(convert_offset_to_x(viewport, node->start), -CLIP_MARGIN);
  double right = is_viewport_empty(viewport) ? 0
                                             : MIN(convert_offset_to_x(viewport, node->start + node->span),
                                                   viewport->width + CLIP_MARGIN);
  double y = viewport->height + viewport->scroll_offset - (node->depth + 1.0) * viewport->row_height;
  return (EgBar){node_index,
                 1,
                 false,
                 left,
                 viewport->is_icicle ? viewport->height - y - viewport->row_height : y,
                 right - left,
                 viewport->row_height};
}

/* Returns the next node to visit after `subpixel_bar`: the one at the end of its pixel. */
static guint32 skip_pixel(const EgFlameGraph *graph, const EgViewport *viewport, const EgBar *subpixel_bar) {
  double offset = convert_x_to_offset(viewport, floor(subpixel_bar->x) + 1);
  if (offset >= (double)graph->nodes[0].span)
    return graph->row_starts[graph->nodes[subpixel_bar->node].depth + 1];
  return MAX(eg_flame_graph_find_next_node(graph, subpixel_bar->node, offset > 0 ? (guint64)offset : 0),
             subpixel_bar->node + 1);
}

static void visit_row(const EgFlameGraph *graph, const EgViewport *viewport, guint32 row, EgBarFunc visit,
                      gpointer data) {
  EgBar run = {0};
  for (guint32 node_index = find_node_at_x(graph, viewport, row, 0);
       node_index < graph->row_starts[row + 1];) {
    EgBar bar = eg_layout_get_bar(graph, viewport, node_index);
    if (bar.x >= viewport->width)
      break;
    if (run.is_subpixel_run &&
        (bar.width >= 1 || floor(bar.x) > run.x + run.width || run.width >= MAX_RUN_WIDTH)) {
      run.width = MIN(run.width, bar.x - run.x);
      visit(&run, data);
      run.is_subpixel_run = false;
    }
    if (bar.width >= 1) {
      visit(&bar, data);
      node_index++;
      continue;
    }
    if (!run.is_subpixel_run)
      run = bar;
    run.is_subpixel_run = true;
    run.width = floor(bar.x) + 1 - run.x;
    node_index = skip_pixel(graph, viewport, &bar);
    run.n_nodes = node_index - run.node;
  }
  if (run.is_subpixel_run)
    visit(&run, data);
}

void eg_layout_visit_bars(const EgFlameGraph *graph, const EgViewport *viewport, EgBarFunc visit,
                          gpointer data) {
  if (is_viewport_empty(viewport))
    return;
  double edge_rows[] = {convert_y_to_row(viewport, 0.5), convert_y_to_row(viewport, viewport->height - 0.5)};
  double last_row = MIN(MAX(edge_rows[0], edge_rows[1]), graph->n_rows - 1.0);
  for (guint32 row = (guint32)MAX(MIN(edge_rows[0], edge_rows[1]), 0); row <= last_row; row++)
    visit_row(graph, viewport, row, visit, data);
}

guint32 eg_layout_hit_test(const EgFlameGraph *graph, const EgViewport *viewport, double x, double y) {
  double row = convert_y_to_row(viewport, y);
  if (is_viewport_empty(viewport) || row < 0 || row >= graph->n_rows || x < 0 || x >= viewport->width)
    return EG_INVALID_INDEX;
  /* If no bar contains `x` exactly, any subpixel bar in the same pixel is accepted. */
  const double probes[] = {x, floor(x)};
  for (gsize i = 0; i < G_N_ELEMENTS(probes); i++) {
    guint32 node_index = find_node_at_x(graph, viewport, (guint32)row, probes[i]);
    if (node_index == graph->row_starts[(guint32)row + 1])
      continue;
    double left = convert_offset_to_x(viewport, graph->nodes[node_index].start);
    if (i == 0 ? left <= x : left < floor(x) + 1)
      return node_index;
  }
  return EG_INVALID_INDEX;
}
