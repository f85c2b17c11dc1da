#pragma once

#include <glib.h>

/* If `prefix` starts a known but unsupported format, returns a static, translated message that names it and a
 * remedy. Otherwise returns NULL. */
const char *eg_detect_unsupported_format(const char *prefix, gsize length);
