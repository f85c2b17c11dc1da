#pragma once

#include "model/inlining/inlining.h"
#include "model/view/flame-graph.h"

/* Maps call sites and hot calls to the nodes of a flame graph of the same profile, and back. */

/* Return the index of the node with the most weight for `site` or `call`. If the view hides it, they return
 * the best node of the function, or else of its caller, or else EG_INVALID_INDEX. */
guint32 eg_find_node_for_call_site(const EgFlameGraph *graph, const EgCallSite *site);
guint32 eg_find_node_for_hot_call(const EgFlameGraph *graph, const EgHotCall *call);

/* Returns the call site of `inlining` that has most of the weight of `node`, or NULL. */
const EgCallSite *eg_find_call_site_for_node(const EgInlining *inlining, const EgFlameGraph *graph,
                                             guint32 node);
