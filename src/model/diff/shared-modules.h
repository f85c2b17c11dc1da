#pragma once

#include "model/profile/profile.h"

/* Returns a flag for each module of `profile`: whether `other` has a module of the same build. The caller
 * frees the array with g_free(). */
bool *eg_flag_shared_modules(const EgProfile *profile, const EgProfile *other);
