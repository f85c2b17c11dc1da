#include "model/analysis/categories.h"

EgCategoryTotals eg_compute_category_totals(const EgProfile *profile, const EgCallTree *calls) {
  EgCategoryTotals totals = {0};
  for (guint32 i = 1; profile->has_categories && i < calls->count; i++)
    totals.weights[profile->frames[calls->items[i].frame].category] += calls->items[i].self;
  return totals;
}
