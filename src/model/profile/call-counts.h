#pragma once

#include "model/profile/profile.h"

/* Call counts, for the formats that have them. */

/* Returns how often the function `caller` called the function `callee`, or how often any function did if
 * `caller` is EG_INVALID_INDEX. Returns 0 if `profile` has no call counts. */
guint64 eg_count_calls(const EgProfile *profile, guint32 callee, guint32 caller);

/* Returns whether the stacks of `profile` were estimated from call counts, and not recorded. */
bool eg_profile_has_estimated_callers(const EgProfile *profile);
