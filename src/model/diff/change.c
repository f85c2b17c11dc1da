#include "model/diff/change.h"

EgChange eg_compute_change(const EgCallTree *call_tree, const EgViewOptions *options, guint64 before,
                           guint64 after) {
  return (EgChange){before, after, call_tree->items[0].total_before, call_tree->items[0].total,
                    options->is_normalized};
}

double eg_change_get_value(const EgChange *change, bool is_after) {
  guint64 weight = is_after ? change->after : change->before;
  return change->is_normalized
             ? eg_compute_fraction(weight, is_after ? change->denominator_after : change->denominator_before)
             : (double)weight;
}

double eg_change_get_growth(const EgChange *change) {
  return (eg_change_get_value(change, true) - eg_change_get_value(change, false)) /
         (change->is_normalized ? 1 : (double)MAX(change->denominator_before, 1));
}

double eg_change_get_strength(const EgChange *change) {
  double larger = MAX(eg_change_get_value(change, false), eg_change_get_value(change, true));
  return larger > 0 ? (eg_change_get_value(change, true) - eg_change_get_value(change, false)) / larger : 0;
}
