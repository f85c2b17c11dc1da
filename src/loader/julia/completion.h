#pragma once

#include <glib.h>

/* Julia truncates paths and names to the width left in each row, so one string appears in several lengths. */

/* Returns, for each string in `keys`, the index of its completion: the longest key that starts with it, if
 * every key that does is a prefix of that one; otherwise its own index. An untruncated key must end in
 * EG_JULIA_KEY_TERMINATOR. The caller frees the result with g_free(). */
guint32 *eg_julia_complete_keys(const GPtrArray *keys);

#define EG_JULIA_KEY_TERMINATOR "\1"
