#pragma once

#include "model/inlining/inlining.h"
#include "model/view/flame-graph.h"

/* The weight of each line of one source file, and the calls that were inlined there. */

typedef struct {
  guint32 line;
  guint32 function;
  guint64 total;
} EgInlinedCall;

typedef struct {
  guint32 line;
  guint32 function; /* the function with the greatest weight on this line */
  bool is_own;      /* the line is of the requested function; other lines always count all copies */
  guint64 self;
  guint64 total;
  guint32 first_call; /* its inlined calls are `n_calls` entries of `calls`, by descending weight */
  guint32 n_calls;
} EgSourceLine;

typedef struct {
  EgFlameGraph *graph;
  GArray *lines;          /* EgSourceLine, by line number */
  GArray *calls;          /* EgInlinedCall */
  guint64 max_own_weight; /* the greatest weight among the own lines */
  bool is_for_node;       /* the own lines count one node, not all copies */
  bool
      calls_count_all_copies; /* the graph is folded or inverted, so inlined calls count all copies even so */
  EgInlining *inlining;       /* or NULL */
  GHashTable *real_calls;     /* line -> GPtrArray of EgHotCall */
} EgLineWeights;

/* Returns the weights of the lines of `file`, which must be one of the profile's strings. The own lines are
 * those of `function`, or all lines if that is EG_INVALID_INDEX. They count the node at `node_index`, or all
 * copies if that is EG_INVALID_INDEX. A sample counts once for each line, also under recursion. The result
 * holds a reference to `graph`. */
EgLineWeights *eg_line_weights_new(EgFlameGraph *graph, const char *file, guint32 function,
                                   guint32 node_index);
void eg_line_weights_free(EgLineWeights *self);

/* Adds the hot calls of `inlining` that are in `file`, and keeps a reference to `inlining`. */
void eg_line_weights_add_real_calls(EgLineWeights *self, EgInlining *inlining, const char *file);

/* Returns the EgHotCall entries on `line`, by descending `callee_self_weight`, or NULL if there are none. The
 * array belongs to `self`. */
const GPtrArray *eg_line_weights_get_real_calls(const EgLineWeights *self, guint32 line);

/* Returns the entry for `line`, or NULL if it has no samples. */
const EgSourceLine *eg_line_weights_find(const EgLineWeights *self, guint32 line);

/* Returns the inlined call at `index`, which is less than `line->n_calls`. */
static inline const EgInlinedCall *eg_line_weights_get_inlined_call(const EgLineWeights *self,
                                                                    const EgSourceLine *line, guint32 index) {
  return &g_array_index(self->calls, EgInlinedCall, line->first_call + index);
}

/* Returns an EgLineWeight, with `total` 0, for each line of any file that has self weight in `graph`, by
 * descending self weight. The caller frees the array. */
GArray *eg_find_hottest_lines(const EgFlameGraph *graph);
