#pragma once

#include "model/view/flame-graph.h"

/* The addresses behind a node. A flame graph keeps only frames, and many addresses share one frame. */

typedef struct {
  guint32 location;
  guint32 depth; /* the index of the node's frame among the frames of `location` */
  guint64 weight;
} EgNodeLocation;

/* Returns an EgNodeLocation for each location with weight in the node at `node_index`, whose function is
 * `function`, or in all copies of `function` if `node_index` is EG_INVALID_INDEX. A sample counts once for
 * each location, also under recursion. The caller frees the array. */
GArray *eg_node_get_locations(const EgFlameGraph *graph, guint32 function, guint32 node_index);
