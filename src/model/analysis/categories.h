#pragma once

#include "model/view/call-tree.h"

/* The weight of each service of a language runtime. A sample counts for the category of its leaf frame. */
typedef struct {
  guint64 weights[EG_N_CATEGORIES];
} EgCategoryTotals;

/* Returns the totals of `calls`. They are all 0 unless `profile->has_categories`. */
EgCategoryTotals eg_compute_category_totals(const EgProfile *profile, const EgCallTree *calls);
