#pragma once

#include "model/view/flame-graph.h"

/* The geometry of bars. Rows are laid out in the units of EgNode.span, and converted to pixels last. */

/* The visible region of a flame graph. */
typedef struct {
  double left; /* the offsets at the left and right edges, in the units of EgNode.span */
  double right;
  double width; /* in pixels, like the members below */
  double height;
  double row_height;
  double scroll_offset; /* how far the root row is scrolled out of the viewport */
  bool is_icicle;       /* the root is at the top, not the bottom */
} EgViewport;

/* The rectangle of one node, or of a run of nodes, in viewport pixels. */
typedef struct {
  guint32 node;
  guint32 n_nodes;
  bool is_subpixel_run; /* represents `n_nodes` consecutive nodes from `node`, each narrower than a pixel */
  double x;             /* clipped to just outside the viewport */
  double y;
  double width;
  double height;
} EgBar;

/* `bar` is valid only during the call. */
typedef void (*EgBarFunc)(const EgBar *bar, gpointer data);

/* Calls `visit` with `data` for each bar of `graph` in `viewport`. The cost depends on the size of
 * `viewport`, not on the number of nodes. */
void eg_layout_visit_bars(const EgFlameGraph *graph, const EgViewport *viewport, EgBarFunc visit,
                          gpointer data);

/* Returns the bar of node `node_index`. Its width is 0 or less if the node is horizontally outside
 * `viewport`. */
EgBar eg_layout_get_bar(const EgFlameGraph *graph, const EgViewport *viewport, guint32 node_index);

/* Returns the index of the node at viewport position (`x`, `y`), or EG_INVALID_INDEX. */
guint32 eg_layout_hit_test(const EgFlameGraph *graph, const EgViewport *viewport, double x, double y);
