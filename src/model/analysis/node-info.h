#pragma once

#include "model/diff/change.h"
#include "model/view/flame-graph.h"
#include "model/view/inlining-change.h"

/* Properties of one node of a flame graph, which is drawn as a bar. `node` is an index into `graph->nodes`.
 * Frames and call nodes in results belong to `graph`; the caller frees each GArray. */

typedef struct {
  guint32 frame; /* one of the frames on that line */
  guint64 self;
  guint64 total;
} EgLineWeight;

/* Returns the call node at `index` among the `n_call_nodes` that `node` groups. */
const EgCallNode *eg_node_get_call_node(const EgFlameGraph *graph, guint32 node, guint32 index);

/* Returns the part of a quantity of `node` that counts as self: `self`, except in an inverted graph, where it
 * is `total` in the first row and 0 above it. */
guint64 eg_node_get_self_part(const EgFlameGraph *graph, guint32 node, guint64 self, guint64 total);

/* Returns an EgLineWeight for each line that `node` was executing, by descending total. */
GArray *eg_node_get_line_weights(const EgFlameGraph *graph, guint32 node);

/* Returns an EgLineWeight for each line from which `node` was called or inlined, by descending total. */
GArray *eg_node_get_call_site_weights(const EgFlameGraph *graph, guint32 node);

/* Returns false if the view hides or folds frames, so that adjacent nodes need not be caller and callee. */
bool eg_flame_graph_shows_real_callers(const EgFlameGraph *graph);

/* Returns the frame of the parent node that leads to most of the weight of `node`, or NULL if the parent is
 * the root. */
const EgFrame *eg_node_get_parent_frame(const EgFlameGraph *graph, guint32 node);

/* Returns the frame of the call site with the most weight, or NULL if the view does not show it. */
const EgFrame *eg_node_get_call_site(const EgFlameGraph *graph, guint32 node);

/* Returns whether `node` has both inlined copies and real calls. Only a focused function or a node of a
 * comparison can. */
bool eg_node_has_mixed_status(const EgFlameGraph *graph, guint32 node);

/* Returns the weight of `node` by side and inline status. */
EgStatusTally eg_node_tally_statuses(const EgFlameGraph *graph, guint32 node);

/* Returns EG_INLINING_SAME unless `graph` is a comparison. */
EgInliningChange eg_node_get_inlining_change(const EgFlameGraph *graph, guint32 node);

/* Returns how the known inline status of `node` was inferred, or EG_INFERENCE_NONE if the file states it. */
EgInference eg_node_get_inference(const EgFlameGraph *graph, guint32 node);

/* Returns the total weight of `node` on both sides of a comparison. */
EgChange eg_node_get_change(const EgFlameGraph *graph, guint32 node);
