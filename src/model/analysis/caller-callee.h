#pragma once

#include "model/view/call-tree.h"

/* One caller or callee of a function. */
typedef struct {
  guint32 function;
  guint32 call_frame; /* the caller's frame, which has the line of the call */
  guint64 weight;     /* a sample counts once */
  guint64 weight_before;
  guint64 inlined; /* the part of `weight` in which the callee was inlined */
  bool is_status_known;
  bool has_tail_call; /* some of the weight went through a function that left no frame */
} EgCallEdge;

/* Returns an EgCallEdge for each caller of `function` in `calls`, or for each callee if `finds_callers` is
 * false, by descending weight. With `by_line`, each line of a call has an edge of its own. The caller frees
 * the array. */
GArray *eg_find_call_edges(const EgProfile *profile, const EgCallTree *calls, guint32 function,
                           bool finds_callers, bool by_line);
