#pragma once

#include "base/progress.h"
#include "symbols/locate/options.h"

/* The inputs of the search for a recording's files. It owns none of its pointers. */
typedef struct {
  const EgSymbolOptions *options;
  const EgProgress *progress;
  const char *profile_directory; /* or NULL */
  gint64 recorded_by;            /* when the recording was last written, in microseconds since 1970, or 0 */
  const char *host_name;         /* of the recording machine, or NULL */
  const char *kernel_release;    /* or NULL */
  bool describes_calls;          /* compute the EgCallSiteInfo of each location */
  bool finds_tail_callers;       /* also compute their `tail_callers`, and the `build_hash` of modules */
} EgSymbolSearchContext;

/* The identity of a file in a recording. Members other than `path` are 0 or NULL if they were not recorded.
 */
typedef struct {
  const char *path;
  const char *build_id;
  guint64 device;
  guint64 inode;
  guint64 generation;
} EgRecordedFile;

/* Returns the paths at which the file recorded as `path` may be, in search order. Stores in `trusted_count`,
 * unless it is NULL, how many of the first ones come from the user's options. The caller frees the result
 * with g_ptr_array_unref(). */
GPtrArray *eg_search_context_list_candidate_paths(const EgSymbolSearchContext *search, const char *path,
                                                  guint *trusted_count);

/* Appends to `candidate_paths` the paths for `build_id`, which may be NULL, in directories that are indexed
 * by build id. `entry` is "elf", "debug", "vdso" or "kallsyms". */
void eg_search_context_add_build_id_paths(const EgSymbolSearchContext *search, const char *build_id,
                                          const char *entry, GPtrArray *candidate_paths);

/* Returns whether the recording has a host name that differs from that of this machine. */
bool eg_search_context_is_other_host(const EgSymbolSearchContext *search);
