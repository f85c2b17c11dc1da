#pragma once

#include "model/profile/profile.h"

/* Returns a flag for each frame of `profile`: whether its function belongs to a language's standard library.
 * The caller frees the array with g_free(). */
guint8 *eg_flag_library_frames(const EgProfile *profile);

/* Returns whether `module`, which may be EG_INVALID_INDEX, is one of the system's C or C++ runtime libraries.
 */
bool eg_is_system_module(const EgProfile *profile, guint32 module);
