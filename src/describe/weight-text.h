#pragma once

#include "model/profile/weights.h"

/* Weights as text for users, in their locale. The caller frees each result with g_free(). */

/* Returns `weight` in the unit of `scale`: "405 ms", "1.2 G cycles", "1,024 samples". */
char *eg_format_weight(const EgScale *scale, guint64 weight);

/* Returns "12.5%" for the `fraction` 0.125, or "?" if it is negative. Only 0 gives 0%, and only 1 gives 100%.
 */
char *eg_format_percentage(double fraction);

/* Returns `weight`, `n_samples`, and the percentage of `total_weight`: "405 ms · 2,025 samples · 12.5%". */
char *eg_format_amount(const EgScale *scale, guint64 weight, guint64 n_samples, guint64 total_weight);
