#pragma once

#include "base/progress.h"
#include "model/remarks/remarks.h"

/* Reads the NULL-terminated `paths`, each a file of remarks, a build log, or a directory that contains those.
 * Returns a new reference. Returns NULL and sets `error` if a path contains no inlining remark. */
[[nodiscard]] EgRemarks *eg_load_remarks(char *const *paths, const EgProgress *progress, GError **error);

/* Returns whether the file or directory `path` contains remarks rather than a profile. May read a log to its
 * end. */
bool eg_is_remarks_source(const char *path);
