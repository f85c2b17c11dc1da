#include "model/view/call-tree-builder.h"

static void append_node(EgCallTreeBuilder *self, guint32 parent, guint32 frame) {
  EG_RESERVE(self->call_tree.items, self->capacity, (gsize)self->call_tree.count + 1);
  self->call_tree.items[self->call_tree.count++] = (EgCallNode){.parent = parent, .frame = frame};
}

void eg_call_tree_builder_init(EgCallTreeBuilder *self, EgScale scale) {
  *self = (EgCallTreeBuilder){.call_tree.scale = scale};
  eg_child_index_init(&self->ids);
  append_node(self, EG_INVALID_INDEX, EG_INVALID_INDEX);
}

guint32 eg_call_tree_builder_intern_child(EgCallTreeBuilder *self, guint32 parent, guint32 frame) {
  guint32 child = eg_child_index_intern(&self->ids, parent, frame, self->call_tree.count);
  if (child == self->call_tree.count)
    append_node(self, parent, frame);
  return child;
}

void eg_call_tree_builder_add_self_weight(EgCallTreeBuilder *self, guint32 call_node_index,
                                          const EgCallNode *source) {
  self->call_tree.items[call_node_index].self += source->self;
  self->call_tree.items[call_node_index].self_before += source->self_before;
  self->call_tree.items[call_node_index].self_samples += source->self_samples;
}

EgCallTree eg_call_tree_builder_finish(EgCallTreeBuilder *self) {
  eg_child_index_clear(&self->ids);
  for (guint32 i = self->call_tree.count; i-- > 0;) {
    EgCallNode *call_node = &self->call_tree.items[i];
    call_node->total += call_node->self;
    call_node->total_before += call_node->self_before;
    call_node->samples += call_node->self_samples;
    if (i > 0) {
      EgCallNode *parent = &self->call_tree.items[call_node->parent];
      parent->total += call_node->total;
      parent->total_before += call_node->total_before;
      parent->samples += call_node->samples;
    }
  }
  return self->call_tree;
}
