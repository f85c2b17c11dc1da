#pragma once

#include "model/inlining/call-index.h"

/* A JIT compiler's inlining decisions: remarks that have a tier and function names, but no position. */

/* Returns whether `profile` is a compiler's log that was opened alone, and so has no samples. */
bool eg_profile_has_only_decisions(const EgProfile *profile);

/* Returns borrowed EgRemark pointers in an array that the caller frees. For a log alone, these are all
 * decisions in the log's order. Otherwise they are those about sampled calls, sorted by caller and callee,
 * from the last compilation of each tier. */
GPtrArray *eg_list_decisions(const EgProfile *profile);
