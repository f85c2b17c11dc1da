#pragma once

#include "model/view/inlining-change.h"
#include "model/view/view-options.h"

/* A function's weight over all its copies. A sample counts once, also under recursion. In a comparison, the
 * members without `_before` are of the later side. */
typedef struct {
  guint32 function;
  guint32 frame;  /* of the call node with the greatest weight */
  guint32 module; /* of that frame, or EG_INVALID_INDEX */
  guint64 self;
  guint64 total;
  guint64 self_before;
  guint64 total_before;
  guint32 self_samples;
  guint32 samples;
  guint64 by_status[EG_N_STATUSES]; /* `total`, split by the status of the outermost copy in each sample */
  guint64 by_status_before[EG_N_STATUSES];
  EgInliningChange inlining_change;
  bool is_total_inferred; /* a comparison restored some of its frames */
} EgFunctionTotal;

/* Returns an EgFunctionTotal for each function in `call_tree`, by descending self weight and then total
 * weight. The caller frees the array. */
GArray *eg_build_function_table(const EgProfile *profile, const EgCallTree *call_tree);

/* Returns the fraction of `row->total` that ran inlined, or a negative number if no copy has a known status.
 */
double eg_function_get_inlined_fraction(const EgFunctionTotal *row);

/* Sorts the `rows` of a comparison by descending growth of self weight, and then of total weight. With
 * `ignores_sign`, it sorts by the magnitude of the growth. */
void eg_function_table_sort_by_growth(GArray *rows, const EgCallTree *call_tree, const EgViewOptions *options,
                                      bool ignores_sign);
