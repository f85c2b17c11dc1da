#pragma once

#include "base/child-index.h"
#include "model/view/call-tree.h"

/* A call tree under construction. */
typedef struct {
  EgCallTree call_tree;
  gsize capacity;
  EgChildIndex ids;
} EgCallTreeBuilder;

/* Starts a tree that has only its root. */
void eg_call_tree_builder_init(EgCallTreeBuilder *self, EgScale scale);

/* Returns the index of the child of the node `parent` that has `frame`, and adds it if there is none. */
guint32 eg_call_tree_builder_intern_child(EgCallTreeBuilder *self, guint32 parent, guint32 frame);

/* Adds the self weights and self sample count of `source` to the node at `call_node_index`. */
void eg_call_tree_builder_add_self_weight(EgCallTreeBuilder *self, guint32 call_node_index,
                                          const EgCallNode *source);

/* Computes the totals, clears `self`, and returns the tree, which the caller clears. */
EgCallTree eg_call_tree_builder_finish(EgCallTreeBuilder *self);
