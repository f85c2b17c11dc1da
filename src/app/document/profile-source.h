#pragma once

#include <gio/gio.h>

/* The inputs from which a document's profile is loaded. A value type that owns all its members. */
typedef struct {
  GFile *file;
  GFile *baseline;      /* the "before" side of a comparison, or NULL */
  char *compared_event; /* the name of the event to compare, or NULL for the default */
  char *binary;         /* the program, for a profile that names none; or NULL */
  GStrv symbol_paths;   /* the binaries and debug files that the user located, or NULL */
  GStrv remark_paths;   /* the files and directories of compiler remarks, or NULL if there are none */
} EgProfileSource;

/* Returns a deep copy of `self`. The caller clears the result with eg_profile_source_clear(). */
EgProfileSource eg_profile_source_copy(const EgProfileSource *self);
void eg_profile_source_clear(EgProfileSource *self);

/* Appends a copy of `path` to `remark_paths`, unless it is listed already. */
void eg_profile_source_add_remark_path(EgProfileSource *self, const char *path);

/* Returns the printable name of `self`: that of its file, or "BASELINE → FILE" for a comparison. The caller
 * frees the result with g_free(). */
char *eg_profile_source_format_name(const EgProfileSource *self);

/* Returns the printable base name of `file`, prefixed with the name of its directory if `other` has the same
 * base name. `other` may be NULL. The caller frees the result with g_free(). */
char *eg_format_distinct_name(GFile *file, GFile *other);
