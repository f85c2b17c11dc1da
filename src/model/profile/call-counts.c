#include "model/profile/call-counts.h"

guint64 eg_count_calls(const EgProfile *profile, guint32 callee, guint32 caller) {
  const EgCallCount *counts = profile->side_tables.call_counts;
  guint64 sum = 0;
  for (gsize i = EG_UPPER_BOUND(counts, profile->side_tables.n_call_counts, callee, callee);
       i-- > 0 && counts[i].callee == callee;)
    sum += caller == EG_INVALID_INDEX || counts[i].caller == caller ? counts[i].count : 0;
  return sum;
}

bool eg_profile_has_estimated_callers(const EgProfile *profile) {
  for (guint32 i = 0; i < profile->n_diagnostics; i++)
    if (profile->diagnostics[i].kind == EG_DIAGNOSTIC_CALLERS_ESTIMATED)
      return true;
  return false;
}
