#pragma once

#include "model/view/flame-graph.h"

/* The sequence of functions from the root to a node. It does not refer to its flame graph, so it can find the
 * corresponding node in another view or profile. */
typedef struct EgCallPath EgCallPath;

/* Returns the path to `node`, or NULL if `node` is EG_INVALID_INDEX. */
EgCallPath *eg_call_path_new(const EgFlameGraph *graph, guint32 node);
void eg_call_path_free(EgCallPath *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgCallPath, eg_call_path_free)

/* Returns the index of the node of `graph` for the same calls, allowing for inlined frames that only one of
 * the two graphs has. Returns EG_INVALID_INDEX if there is none, or if `self` is NULL. */
guint32 eg_call_path_find_node(const EgCallPath *self, const EgFlameGraph *graph);
