#pragma once

#include "model/view/call-tree.h"
#include "model/view/view-options.h"

/* One weight on both sides of a comparison. */
typedef struct {
  guint64 before;
  guint64 after;
  guint64 denominator_before; /* the total weight of each side */
  guint64 denominator_after;
  bool is_normalized; /* fractions of the denominators are compared, not weights */
} EgChange;

/* Returns the change from `before` to `after`, with the totals of `call_tree` as denominators. */
EgChange eg_compute_change(const EgCallTree *call_tree, const EgViewOptions *options, guint64 before,
                           guint64 after);

/* Returns one side's weight, or its fraction if `change` is normalized. */
double eg_change_get_value(const EgChange *change, bool is_after);

/* Returns the difference as a fraction of `denominator_before`, or if normalized, the difference of
 * fractions. */
double eg_change_get_growth(const EgChange *change);

/* Returns the difference relative to the larger side: from -1 (vanished) to 1 (new). */
double eg_change_get_strength(const EgChange *change);
