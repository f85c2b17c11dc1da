#pragma once

#include "model/profile/profile.h"

/* Returns the rank of each frame of `profile`. Ranks depend on names and positions only, and not on the order
 * in the file. The caller frees the array with g_free(). */
EgFrameRank *eg_rank_frames(const EgProfile *profile);
