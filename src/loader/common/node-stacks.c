#include "loader/common/node-stacks.h"

#include "base/error.h"
#include "base/limits.h"
#include "loader/common/import.h"

#include <glib/gi18n.h>

constexpr guint DEPTH_PENDING = G_MAXUINT32;

struct EgCachedNode {
  guint32 stack; /* the location, while `depth` is DEPTH_PENDING */
  guint32 depth; /* 0 until it is known */
};

void eg_node_stacks_clear(EgNodeStacks *self) {
  g_clear_pointer(&self->cached_nodes, g_free);
  g_clear_pointer(&self->pending_nodes, g_array_unref);
}

bool eg_node_stacks_find(EgNodeStacks *self, guint32 node, guint32 *stack, GError **error) {
  if (!self->pending_nodes) {
    self->cached_nodes = g_new0(struct EgCachedNode, (gsize)self->n_nodes + 1);
    self->pending_nodes = g_array_new(false, false, sizeof(guint32));
  }
  while (node < self->n_nodes && self->cached_nodes[node].depth == 0) {
    EgStack description;
    if (!self->describe(self->data, node, &description, error))
      return false;
    self->cached_nodes[node] = (struct EgCachedNode){description.location, DEPTH_PENDING};
    g_array_append_val(self->pending_nodes, node);
    node = description.parent;
  }
  if (node != EG_INVALID_INDEX && node >= self->n_nodes)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file is damaged: it refers to a stack that it lacks."));
  struct EgCachedNode ancestor =
      node == EG_INVALID_INDEX ? (struct EgCachedNode){0, 0} : self->cached_nodes[node];
  if (ancestor.depth == DEPTH_PENDING)
    return eg_set_error(error, EG_ERROR_CORRUPT,
                        _("The file is damaged: the parent references of a stack form a cycle."));
  if ((gsize)ancestor.depth + self->pending_nodes->len > EG_MAX_DEPTH)
    return eg_set_depth_limit_error(error);

  while (self->pending_nodes->len > 0) {
    struct EgCachedNode *next =
        &self->cached_nodes[g_array_index(self->pending_nodes, guint32, --self->pending_nodes->len)];
    if (next->stack != EG_INVALID_INDEX)
      ancestor.stack = eg_builder_extend_stack(self->builder, ancestor.stack, next->stack);
    ancestor.depth++;
    *next = ancestor;
  }
  *stack = ancestor.stack;
  return eg_builder_check_limits(self->builder, error);
}
