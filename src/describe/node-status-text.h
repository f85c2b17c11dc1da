#pragma once

#include "model/view/flame-graph.h"

/* Returns sentences that state the inline status of the node at index `node`, or why it is unknown. The
 * caller frees the result with g_free(). */
char *eg_node_explain_status(const EgFlameGraph *graph, guint32 node);
