#pragma once

#include "model/view/call-tree.h"
#include "model/view/view-options.h"

#include <gio/gio.h>

/* A flame graph: the call nodes of a view, grouped into the nodes that are drawn as bars. Nodes are stored
 * row by row from the root, which is node 0, and from left to right within a row. `node` parameters are
 * indices. */

typedef struct {
  guint64 start; /* the sum of the spans to its left */
  guint64 span;  /* its width: its total, or in a comparison the sum of both sides */
  guint64 total;
  guint64 total_before;
  guint64 self;
  guint32 samples;
  guint32 self_samples;
  guint32 parent;
  guint32 first_child;
  guint32 n_children;
  guint32 depth;
  guint32 frame;           /* of its line with the greatest weight; EG_INVALID_INDEX for the root */
  guint32 first_call_node; /* its call nodes are `n_call_nodes` entries of `grouped_call_nodes`, ordered by
                              line */
  guint32 n_call_nodes;
} EgNode;

/* Immutable and reference-counted. */
typedef struct {
  EgProfile *profile;
  EgViewOptions options;
  EgCallTree call_tree;
  const EgCallTree *calls;  /* the same samples, before recursion is folded or stacks are inverted */
  EgCallTree calls_storage; /* the storage of `calls`, unless that is `call_tree` */
  EgNode *nodes;
  guint32 n_nodes;
  guint32 *grouped_call_nodes; /* indices into `call_tree` */
  guint32 *row_starts;         /* the first node of each row, then `n_nodes` */
  guint32 n_rows;
} EgFlameGraph;

/* Returns the flame graph of `profile` under `options`. It copies `options`, and keeps a reference to
 * `profile`. */
EgFlameGraph *eg_flame_graph_new(EgProfile *profile, const EgViewOptions *options);

/* Does the same, but returns NULL soon after `cancellable`, which may be NULL, is cancelled. */
EgFlameGraph *eg_flame_graph_new_cancellable(EgProfile *profile, const EgViewOptions *options,
                                             GCancellable *cancellable);

EgFlameGraph *eg_flame_graph_ref(EgFlameGraph *self);
void eg_flame_graph_unref(EgFlameGraph *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgFlameGraph, eg_flame_graph_unref)

/* Return the frame and the function of `node`, or NULL for the root. */
const EgFrame *eg_flame_graph_get_frame(const EgFlameGraph *self, guint32 node);
const EgFunction *eg_flame_graph_get_function(const EgFlameGraph *self, guint32 node);

/* Returns the first node of `row` that ends after `offset`, in span units, or else the first node of the next
 * row. */
guint32 eg_flame_graph_find_node_in_row(const EgFlameGraph *self, guint32 row, guint64 offset);

/* Returns the same for the row of the node `first`, searching from `first` on. */
guint32 eg_flame_graph_find_next_node(const EgFlameGraph *self, guint32 first, guint64 offset);

/* Returns whether `ancestor` is `node` or one of its ancestors. */
bool eg_flame_graph_is_ancestor(const EgFlameGraph *self, guint32 ancestor, guint32 node);

/* Returns the widest node of `function`, or EG_INVALID_INDEX. Unless `line` is 0, the weight on that line
 * decides first. */
guint32 eg_flame_graph_find_function(const EgFlameGraph *self, guint32 function, guint32 line);

/* Returns the widest child of `node`, or EG_INVALID_INDEX for a leaf. */
guint32 eg_flame_graph_find_max_weight_child(const EgFlameGraph *self, guint32 node);
