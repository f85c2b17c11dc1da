#include "symbols/locate/source-lookup.h"

#include <stdio.h>

void eg_source_mapping_clear(EgSourceMapping *self) {
  g_clear_pointer(&self->from, g_free);
  g_clear_pointer(&self->to, g_free);
}

void eg_source_search_paths_clear(EgSourceSearchPaths *self) {
  g_clear_pointer(&self->profile_directory, g_free);
  g_clear_pointer(&self->sysroot, g_free);
  for (gsize i = 0; i < self->mapping_count; i++)
    eg_source_mapping_clear(&self->mappings[i]);
  g_clear_pointer(&self->mappings, g_free);
  self->mapping_count = 0;
}

/* Returns `file` with forward slashes and without `.` and `..`, which may traverse deleted build directories.
 */
static char *normalize_path(const char *file) {
  g_autofree char *unix_path = g_strdup(file);
  if (g_ascii_isalpha(file[0]) && file[1] == ':')
    g_strdelimit(unix_path, "\\", '/');
  g_autofree char *absolute_path = g_canonicalize_filename(unix_path, "/");
  return g_strdup(file[0] == '/' ? absolute_path : absolute_path + 1);
}

/* Returns `file` with the prefix `from` replaced by `to`, or NULL if `from` does not match. */
static char *apply_mapping(const char *file, const char *from, const char *to) {
  if (g_str_equal(file, from))
    return g_strdup(to);
  bool applies = *from ? g_str_has_suffix(from, "/") && g_str_has_prefix(file, from) : *file != '/';
  return applies ? g_build_filename(to, file + strlen(from), NULL) : NULL;
}

/* Rust's standard library is built in `/rustc/COMMIT`. rustup's manifests contain the abbreviated commit
 * hash. */
static void add_rust_sources(GPtrArray *candidates, const char *file) {
  char commit[10];
  int length = 0;
  if (sscanf(file, "/rustc/%9[0-9a-f]%*[0-9a-f]/%n", commit, &length) != 1 || length == 0)
    return;
  g_autofree char *version = g_strdup_printf("(%s ", commit);
  const char *rustup = g_getenv("RUSTUP_HOME");
  g_autofree char *toolchains = rustup ? g_build_filename(rustup, "toolchains", NULL)
                                       : g_build_filename(g_get_home_dir(), ".rustup", "toolchains", NULL);
  g_autoptr(GDir) directory = g_dir_open(toolchains, 0, NULL);
  for (const char *name; directory && (name = g_dir_read_name(directory));) {
    g_autofree char *library = g_build_filename(toolchains, name, "lib", "rustlib", NULL);
    g_autofree char *path = g_build_filename(library, "multirust-channel-manifest.toml", NULL);
    g_autofree char *manifest = NULL;
    if (g_file_get_contents(path, &manifest, NULL, NULL) && strstr(manifest, version))
      g_ptr_array_add(candidates, g_build_filename(library, "src", "rust", file + length, NULL));
  }
}

/* Mappings come last: one saved for another profile must not shadow a file that exists at its recorded path.
 */
static GPtrArray *list_candidates(const EgSourceSearchPaths *self, const char *file) {
  GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *normalized = normalize_path(file);
  if (*file != '/' && self->profile_directory)
    g_ptr_array_add(candidates, g_build_filename(self->profile_directory, file, NULL));
  if (self->sysroot) {
    g_autofree char *root = g_canonicalize_filename(self->sysroot, NULL);
    g_ptr_array_add(candidates, g_build_filename(root, normalized, NULL));
  }
  if (*file == '/') {
    g_ptr_array_add(candidates, g_strdup(file));
    g_ptr_array_add(candidates, g_strdup(normalized));
    add_rust_sources(candidates, normalized);
  }
  for (gsize i = 0; i < self->mapping_count; i++)
    g_ptr_array_add(candidates, apply_mapping(normalized, self->mappings[i].from, self->mappings[i].to));
  return candidates;
}

char *eg_source_search_paths_find(const EgSourceSearchPaths *self, const char *file) {
  g_autoptr(GPtrArray) candidates = list_candidates(self, file);
  const GFileTest tests[] = {G_FILE_TEST_IS_REGULAR, G_FILE_TEST_EXISTS};
  for (gsize test = 0; test < G_N_ELEMENTS(tests); test++)
    for (guint i = 0; i < candidates->len; i++) {
      const char *path = candidates->pdata[i];
      if (path && g_path_is_absolute(path) && g_file_test(path, tests[test]))
        return g_strdup(path);
    }
  return NULL;
}

EgSourceMapping eg_source_mapping_infer(const char *file, const char *located) {
  char *from = normalize_path(file);
  char *to = g_strdup(located);
  gsize from_length = strlen(from);
  gsize to_length = strlen(to);
  /* Removes the trailing path components that `from` and `to` have in common. */
  for (gsize n = 1; n <= from_length && n < to_length && from[from_length - n] == to[to_length - n]; n++) {
    bool starts_component = n == from_length || from[from_length - n - 1] == '/';
    if (starts_component && to[to_length - n - 1] == '/')
      from[from_length - n] = to[to_length - n] = '\0';
  }
  return (EgSourceMapping){from, to};
}
