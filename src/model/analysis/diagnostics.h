#pragma once

#include "model/profile/profile.h"

/* A profile's diagnostics, grouped by kind and side, with the number of samples that each affects. */

typedef struct {
  const EgDiagnostic *diagnostic;
  guint64 count;
  double fraction;
} EgDiagnosticEntry;

typedef struct {
  EgDiagnosticKind kind;
  guint64 count;   /* of samples, or of lines for EG_DIAGNOSTIC_UNREADABLE_LINES */
  double fraction; /* of the samples of `side`; negative if it cannot be measured */
  GArray *entries; /* an EgDiagnosticEntry for each subject and cause, by descending count */
  EgDiffSide side;
} EgDiagnosticGroup;

/* Returns an EgDiagnosticGroup array, serious groups first. The caller frees it; its entries point into
 * `profile`.
 */
GArray *eg_collect_diagnostic_groups(const EgProfile *profile);

/* Returns whether `item` calls for a warning: data is missing, or it affects at least 5% of the samples. */
bool eg_diagnostic_group_is_serious(const EgDiagnosticGroup *item);
