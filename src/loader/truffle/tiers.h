#pragma once

#include "loader/truffle/sampler-node.h"
#include "model/profile/profile.h"
#include "model/remarks/remarks.h"

/* The sampler reports only the tier of a sample's leaf frame, and the log one decision per tier. Together
 * they constrain the leaf's inline status and the tiers of its callers. */

typedef guint32 EgTiers; /* a bit set of tiers */

constexpr guint EG_ALL_TIERS = (1U << EG_N_TIERS) - 1;

typedef struct {
  EgInlineStatus status[EG_N_TIERS]; /* if it ran in that tier */
  EgTiers possible;                  /* the interpreter, and the tiers for which the log has a compilation */
} EgTierInfo;

/* Returns one EgTierInfo per EgSamplerNode in `nodes`, or NULL if `remarks` has no decision of Truffle. The
 * caller frees the result with g_free(). */
EgTierInfo *eg_find_tier_info(const EgProfile *profile, const GArray *nodes, const EgRemarks *remarks);

/* Returns the inline status that all `tiers` share, or EG_STATUS_UNKNOWN if they differ. */
EgInlineStatus eg_tier_info_get_status(const EgTierInfo *tier_info, EgTiers tiers);

/* Returns the tiers that the caller can have run in, if the node ran in one of `tiers`. */
EgTiers eg_tier_info_get_caller_tiers(const EgTierInfo *tier_info, EgTiers tiers);
