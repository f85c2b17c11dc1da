#pragma once

#include "model/profile/builder.h"

/* Estimates stacks from a call graph, with gprof's assumption that all calls of a function have equal cost.
 */

/* An edge of the call graph. */
typedef struct {
  guint32 caller; /* a function index, like `callee` */
  guint32 callee;
  guint32 location; /* of the call */
  double count;
} EgCountedCall;

/* The self weight of `function` at one location. */
typedef struct {
  guint32 function;
  guint32 location;
  guint64 weight;
} EgSelfTime;

/* Adds samples of event 0 to `builder`, whose weights sum exactly to those of `times` unless a limit is
 * exceeded. `calls` is an EgCountedCall array and `times` an EgSelfTime array. Sorts both, and zeroes the
 * count of each call that closes a cycle. */
void eg_estimate_stacks(EgBuilder *builder, GArray *calls, GArray *times);
