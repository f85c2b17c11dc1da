#pragma once

#include <gio/gio.h>

/* Writes the bundled example and its sources to the user's cache directory. Returns the profile's file, or
 * NULL with `error` set. The caller owns the reference. */
GFile *eg_extract_example(GError **error);
