#pragma once

#include "base/arrays.h"

typedef struct {
  guint32 parent;
  guint32 key; /* or EG_INVALID_INDEX */
} EgKeyedNode;

/* Returns a flag for each of `nodes`: whether it has a key that none of its ancestors has. Summing only those
 * nodes counts a sample once for each key. Node 0 is the root, and keys are less than `n_keys`. Takes linear
 * time at any depth. The caller frees the array with g_free(). */
guint8 *eg_find_outermost_nodes(const EgKeyedNode *nodes, guint32 n_nodes, guint32 n_keys);
