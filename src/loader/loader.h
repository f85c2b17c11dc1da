#pragma once

#include "base/input.h"
#include "base/progress.h"
#include "loader/common/options.h"
#include "model/profile/profile.h"

/* Loads the profile at `path` ("-" for standard input), whose format is detected by content. Returns a new
 * reference, or NULL with `error` set. Blocks, and may run on any thread. */
[[nodiscard]] EgProfile *eg_load_profile(const char *path, const EgLoadOptions *options,
                                         const EgProgress *progress, GError **error);

/* Returns a new comparison of the event `event_name` in `before` and `after`, or if that is NULL, of the
 * first event that both have. Returns NULL and sets `error` if they cannot be compared. */
[[nodiscard]] EgProfile *eg_compare_profiles(const EgProfile *before, const EgProfile *after,
                                             const char *event_name, GError **error);
