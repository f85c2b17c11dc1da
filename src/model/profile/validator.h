#pragma once

#include "model/profile/profile.h"

/* Checks the invariants that profile.h states and that views rely on: indices in range, parents before
 * children, printable strings, and totals equal to the sums of their samples. Returns NULL if all hold, or
 * else the source text of the first false condition, as a static string. Takes time linear in the profile's
 * size. */
[[nodiscard]] const char *eg_profile_find_violation(const EgProfile *profile);
