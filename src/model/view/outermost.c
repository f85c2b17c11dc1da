#include "model/view/outermost.h"

guint8 *eg_find_outermost_nodes(const EgKeyedNode *nodes, guint32 n_nodes, guint32 n_keys) {
  g_autofree guint32 *unvisited_child = g_new0(guint32, n_nodes);
  g_autofree guint32 *next_sibling = g_new(guint32, n_nodes);
  for (guint32 i = 1; i < n_nodes; i++) {
    next_sibling[i] = unvisited_child[nodes[i].parent];
    unvisited_child[nodes[i].parent] = i;
  }

  guint8 *is_outermost = g_new0(guint8, n_nodes);
  g_autofree guint8 *is_open = g_new0(guint8, n_keys + 1);
  for (guint32 node = 0; node != 0 || unvisited_child[0] != 0;) {
    guint32 child = unvisited_child[node];
    if (child != 0) {
      unvisited_child[node] = next_sibling[child];
      node = child;
      if (nodes[node].key != EG_INVALID_INDEX && !is_open[nodes[node].key])
        is_outermost[node] = is_open[nodes[node].key] = true;
    } else {
      if (is_outermost[node])
        is_open[nodes[node].key] = false;
      node = nodes[node].parent;
    }
  }
  return is_outermost;
}
