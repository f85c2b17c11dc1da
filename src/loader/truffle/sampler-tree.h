#pragma once

#include "loader/truffle/sampler-node.h"
#include "model/profile/builder.h"
#include "model/remarks/remarks.h"

/* Converts the CPU sampler's tree, from either format, into samples. `nodes` is an array of EgSamplerNode. */

/* Appends a copy of `sampler_node`. Returns false and sets `error` if EG_MAX_STACK_NODES is exceeded. */
[[nodiscard]] bool eg_sampler_tree_append_node(GArray *nodes, const EgSamplerNode *sampler_node,
                                               GError **error);

/* Returns the index of the function `name` defined at `file` and `line`. Both strings may be NULL. */
guint32 eg_sampler_tree_intern_function(EgBuilder *builder, const char *name, const char *file, guint32 line);

/* Adds a thread and returns its index. `name` may be NULL. */
guint32 eg_sampler_tree_intern_thread(EgBuilder *builder, const char *name);

/* Adds the samples of `nodes` to `builder`. Truffle's decisions in `remarks`, which may be NULL, determine
 * the inline status. Returns false and sets `error` if the tree is too deep or has no samples. */
[[nodiscard]] bool eg_sampler_tree_finish(EgBuilder *builder, const GArray *nodes, const EgRemarks *remarks,
                                          GError **error);
