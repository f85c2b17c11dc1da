#pragma once

#include <glib.h>

/* Replaces the prefix `from` of a recorded source path with `to`. Owns both strings. */
typedef struct {
  char *from; /* a complete path, a directory with its trailing slash, or "" for every relative path */
  char *to;
} EgSourceMapping;

/* Returns the mapping with the shortest prefixes that turns the recorded path `file` into the local path
 * `located`, so that it also applies to other files of that source tree. The caller clears the result. */
EgSourceMapping eg_source_mapping_infer(const char *file, const char *located);

/* Frees the members of `self`. */
void eg_source_mapping_clear(EgSourceMapping *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgSourceMapping, eg_source_mapping_clear)

/* The locations in which a profile's source files are searched for. Owns all its members. */
typedef struct {
  char *profile_directory;   /* the base of relative paths, or NULL */
  char *sysroot;             /* or NULL */
  EgSourceMapping *mappings; /* in order of precedence */
  gsize mapping_count;
} EgSourceSearchPaths;

/* Frees the members of `self`. */
void eg_source_search_paths_clear(EgSourceSearchPaths *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EgSourceSearchPaths, eg_source_search_paths_clear)

/* Returns the absolute local path for the recorded path `file`, or NULL if no candidate exists. The result
 * names a regular file unless every existing candidate is of another type. Blocks on the file system, and may
 * be called on any thread. The caller frees the result with g_free(). */
char *eg_source_search_paths_find(const EgSourceSearchPaths *self, const char *file);
