#pragma once

#include "model/profile/builder.h"

/* Lazily converts a file's tree of `n_nodes` indexed nodes into the builder's stacks. */
typedef struct {
  EgBuilder *builder;
  guint32 n_nodes;
  /* Sets `description` to the parent of `node` (EG_INVALID_INDEX for a root) and its location
   * (EG_INVALID_INDEX to omit the node). Returns false and sets `error` on failure. */
  bool (*describe)(gpointer data, guint32 node, EgStack *description, GError **error);
  gpointer data;

  /* Private. */
  struct EgCachedNode *cached_nodes;
  GArray *pending_nodes;
} EgNodeStacks;

void eg_node_stacks_clear(EgNodeStacks *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgNodeStacks, eg_node_stacks_clear)

/* Sets `stack` to the stack of `node`, or to the empty stack for EG_INVALID_INDEX. Returns false and sets
 * `error` if a node is missing, the parents form a cycle, or a limit is exceeded. */
bool eg_node_stacks_find(EgNodeStacks *self, guint32 node, guint32 *stack, GError **error);
