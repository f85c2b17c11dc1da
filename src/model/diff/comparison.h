#pragma once

#include "model/diff/diff-plan.h"

/* Returns a new profile of the kind EG_PROFILE_DIFF, which has the selected event of each profile of `plan`
 * as one of its two events, so that every view applies to it. Functions are matched by name, so lines that
 * only moved are no change. `plan` must be possible. Returns NULL and sets `error` if a limit is exceeded. */
[[nodiscard]] EgProfile *eg_build_diff_profile(const EgDiffPlan *plan, GError **error);
