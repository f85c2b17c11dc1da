#include "model/remarks/remark-files.h"

#include "base/text.h"

constexpr guint MAX_PREFIX_WORDS = 16;

struct EgRemarkFiles {
  GHashTable *by_base_name; /* -> GPtrArray of files */
  GArray *matches;
};

EgRemarkFiles *eg_remark_files_new(const EgProfile *profile) {
  EgRemarkFiles *self = g_new(EgRemarkFiles, 1);
  self->by_base_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  self->matches = g_array_new(false, false, sizeof(EgFileMatch));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint32 i = 0; i < profile->n_frames; i++) {
    char *file = (char *)profile->frames[i].file;
    if (!file || !g_hash_table_add(seen, file))
      continue;
    GPtrArray *candidates = g_hash_table_lookup(self->by_base_name, eg_path_get_basename(file));
    if (!candidates)
      g_hash_table_insert(self->by_base_name, (char *)eg_path_get_basename(file),
                          candidates = g_ptr_array_new());
    g_ptr_array_add(candidates, file);
  }
  return self;
}

void eg_remark_files_free(EgRemarkFiles *self) {
  g_hash_table_unref(self->by_base_name);
  g_array_unref(self->matches);
  g_free(self);
}

/* Both paths start with a slash. */
static guint32 count_shared_components(const char *first, const char *second) {
  guint32 count = 0;
  for (gsize i = strlen(first), j = strlen(second); i > 0 && j > 0 && first[i - 1] == second[j - 1]; i--, j--)
    count += first[i - 1] == '/';
  return count;
}

/* A relative path must fit whole. An absolute one may be from a build in another place. */
static void find_path(EgRemarkFiles *self, const char *path, const char *directory) {
  GPtrArray *candidates = g_hash_table_lookup(self->by_base_name, eg_path_get_basename(path));
  if (!candidates)
    return;
  g_autofree char *tail = g_canonicalize_filename(path, "/");
  g_autofree char *absolute_path =
      g_canonicalize_filename(path, directory && g_path_is_absolute(directory) ? directory : "/");
  guint32 best = 1;
  for (guint i = 0; i < candidates->len; i++) {
    const char *file = candidates->pdata[i];
    g_autofree char *canonical_path = g_canonicalize_filename(file, "/");
    EgFileMatch match = {file, count_shared_components(absolute_path, canonical_path)};
    bool is_match = g_path_is_absolute(path) || g_str_has_suffix(canonical_path, tail) ||
                    (!g_path_is_absolute(file) && g_str_has_suffix(absolute_path, canonical_path));
    if (!is_match || match.common_component_count < best)
      continue;
    if (match.common_component_count > best)
      g_array_set_size(self->matches, 0);
    best = match.common_component_count;
    g_array_append_val(self->matches, match);
  }
}

const GArray *eg_remark_files_find(EgRemarkFiles *self, const char *path, const char *directory) {
  g_array_set_size(self->matches, 0);
  /* Logs put times and job names before a line, and paths can hold spaces: only the profile tells which. */
  for (guint n_words = 0; path && *path && n_words < MAX_PREFIX_WORDS && self->matches->len == 0; n_words++) {
    find_path(self, path, directory);
    path = strchr(path, ' ');
    path = path ? path + strspn(path, " ") : NULL;
  }
  return self->matches;
}
