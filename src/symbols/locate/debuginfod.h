#pragma once

#include "base/progress.h"
#include "model/profile/cause.h"

typedef enum : uint8_t {
  EG_DOWNLOAD_BINARY,
  EG_DOWNLOAD_DEBUG_FILE,
} EgDownloadKind;

/* Returns the space-separated URLs of DEBUGINFOD_URLS, which the environment owns, or NULL if it has none. */
const char *eg_debuginfod_get_servers(void);

/* Downloads the file of `kind` for `build_id`; call it only with the user's consent. `module_name` appears in
 * the reports to `progress`. Returns the path in the download cache, which the caller frees with g_free(), or
 * NULL and sets `cause`. */
char *eg_debuginfod_fetch(EgDownloadKind kind, const char *build_id, const char *module_name,
                          const EgProgress *progress, EgCause *cause);
