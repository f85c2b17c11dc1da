#pragma once

#include "base/json.h"
#include "model/profile/builder.h"

/* V8's call tree. A file stores it as a list of nodes or, in older and heap profiles, as nested objects. */

/* An element of a node's `positionTicks`. */
typedef struct {
  guint32 line;
  guint64 cumulative_ticks; /* the ticks of this line and of the node's preceding lines */
} EgV8Line;

/* A node of the call tree. */
typedef struct {
  gint64 id;
  gint64 parent_id; /* or -1 */
  guint32 parent;   /* an index, or EG_INVALID_INDEX */
  const char *name; /* interned in the builder; it and `url` may be NULL */
  const char *url;
  guint32 line; /* of the definition, 1-based; or 0 */
  guint32 column;
  guint32 first_line, n_lines;
  double hits;
  double bytes;
} EgV8Node;

typedef struct EgV8Tree EgV8Tree;

/* Returns an empty tree that interns its strings in `builder`, which must outlive it. */
EgV8Tree *eg_v8_tree_new(EgBuilder *builder);
void eg_v8_tree_free(EgV8Tree *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgV8Tree, eg_v8_tree_free)

/* Reads the node object that `json` has just entered, and the nodes nested in it. Fails if a limit is
 * exceeded. */
[[nodiscard]] bool eg_v8_tree_read_node(EgV8Tree *self, EgJson *json, GError **error);

/* Resolves the `parent` of each node; call it after the last eg_v8_tree_read_node(). Returns the array of
 * `*n_nodes` nodes, which `self` owns. */
const EgV8Node *eg_v8_tree_link_nodes(EgV8Tree *self, guint32 *n_nodes);

/* Returns the index of the node with `id`, or EG_INVALID_INDEX. */
guint32 eg_v8_tree_find_node(const EgV8Tree *self, gint64 id);

/* Returns the line at which the cumulative ticks of `node` exceed `fraction`, in [0, 1), of their total; or 0
 * if it has no ticks. */
guint32 eg_v8_tree_find_line(const EgV8Tree *self, const EgV8Node *node, double fraction);
