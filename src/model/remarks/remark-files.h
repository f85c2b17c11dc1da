#pragma once

#include "model/profile/profile.h"

/* Resolves the paths in a compiler's log to the source files of a profile. */
typedef struct EgRemarkFiles EgRemarkFiles;

typedef struct {
  const char *file;               /* one of the profile's strings */
  guint32 common_component_count; /* the number of trailing components that the two paths share */
} EgFileMatch;

/* `profile` must outlive the result. */
EgRemarkFiles *eg_remark_files_new(const EgProfile *profile);
void eg_remark_files_free(EgRemarkFiles *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EgRemarkFiles, eg_remark_files_free)

/* Returns an EgFileMatch for each file that matches `path` best. `directory` is the compiler's working
 * directory, or NULL. The array belongs to `self`, and is valid until the next call. */
const GArray *eg_remark_files_find(EgRemarkFiles *self, const char *path, const char *directory);
