#pragma once

#include "base/text.h"
#include "describe/change-text.h"
#include "describe/node-status-text.h"
#include "describe/weight-text.h"
#include "model/analysis/node-info.h"

/* One node of a flame graph as text, for the inspector, tooltips and standard output. `node` is an index into
 * `graph->nodes`. The caller frees each `char *` result with g_free(). */

/* Returns the function's full name, or "all" for the root. The string belongs to `graph`. */
const char *eg_flame_graph_get_name(const EgFlameGraph *self, guint32 node);

/* Returns the name shortened to EG_NAME_SHORT. */
char *eg_node_get_short_name(const EgFlameGraph *graph, guint32 node);

/* Returns the distinct symbols of the node's code, such as clones, comma-separated; or NULL if it has none.
 */
char *eg_node_format_symbols(const EgFlameGraph *graph, guint32 node);

/* Returns name, position, weight and inline status, for a screen reader. */
char *eg_node_format_accessible_description(const EgFlameGraph *graph, guint32 node);

/* Returns "path:line, name [inlined]", untranslated. */
char *eg_node_format_location(const EgFlameGraph *graph, guint32 node);

/* Returns such a line for `node`, then one for each of its ancestors. */
char *eg_node_format_stack(const EgFlameGraph *graph, guint32 node);

/* Returns "405 ms · 2,025 samples · 12.5%" for `weight` and `n_samples`, or in a comparison
 * "480 ms → 600 ms (+25%)" for `before` and `weight`. */
char *eg_flame_graph_format_amount(const EgFlameGraph *graph, guint64 before, guint64 weight,
                                   guint64 n_samples);

/* Return the node's total and self weight in that format. */
char *eg_node_format_total(const EgFlameGraph *graph, guint32 node);
char *eg_node_format_self(const EgFlameGraph *graph, guint32 node);

/* Returns "103 in all · 100 from p2 · 2 recursive", or NULL if the node's calls were not counted. */
char *eg_node_format_call_counts(const EgFlameGraph *graph, guint32 node);
