#include "symbols/locate/search-context.h"

#include "base/text.h"

#define ADD_PATH(candidate_paths, ...) g_ptr_array_add((candidate_paths), g_build_filename(__VA_ARGS__, NULL))

GPtrArray *eg_search_context_list_candidate_paths(const EgSymbolSearchContext *search, const char *path,
                                                  guint *trusted_count) {
  GPtrArray *candidate_paths = g_ptr_array_new_with_free_func(g_free);
  const char *name = eg_path_get_basename(path);
  for (char **root = search->options->symbol_paths; root && *root; root++) {
    if (g_str_equal(eg_path_get_basename(*root), name) && !g_file_test(*root, G_FILE_TEST_IS_DIR))
      ADD_PATH(candidate_paths, *root);
    ADD_PATH(candidate_paths, *root, path);
    ADD_PATH(candidate_paths, *root, name);
  }
  if (search->options->sysroot)
    ADD_PATH(candidate_paths, search->options->sysroot, path);
  if (trusted_count)
    *trusted_count = candidate_paths->len;
  if (g_path_is_absolute(path))
    ADD_PATH(candidate_paths, path);
  if (search->profile_directory)
    ADD_PATH(candidate_paths, search->profile_directory, name);
  return candidate_paths;
}

static void add_build_id_tree(const char *root, const char *build_id, const char *entry,
                              GPtrArray *candidate_paths) {
  g_autofree char *stem = g_strdup_printf("%s/.build-id/%.2s/%s", root, build_id, build_id + 2);
  ADD_PATH(candidate_paths, stem, entry); /* perf's layout */
  if (g_str_equal(entry, "debug"))
    g_ptr_array_add(candidate_paths, g_strconcat(stem, ".debug", NULL));
  else if (g_str_equal(entry, "elf"))
    ADD_PATH(candidate_paths, stem);
}

void eg_search_context_add_build_id_paths(const EgSymbolSearchContext *search, const char *build_id,
                                          const char *entry, GPtrArray *candidate_paths) {
  if (!build_id || strlen(build_id) < 4)
    return;
  bool is_debug = g_str_equal(entry, "debug");
  for (char **root = search->options->symbol_paths; root && *root; root++) {
    add_build_id_tree(*root, build_id, entry, candidate_paths);
    if (!g_str_equal(entry, "kallsyms") && g_file_test(*root, G_FILE_TEST_IS_REGULAR))
      ADD_PATH(candidate_paths, *root); /* Its build id is checked, so its name is irrelevant. */
  }
  if (search->options->sysroot) {
    g_autofree char *root = g_build_filename(search->options->sysroot, "usr/lib/debug", NULL);
    add_build_id_tree(root, build_id, entry, candidate_paths);
  }
  add_build_id_tree("/usr/lib/debug", build_id, entry, candidate_paths);
  g_autofree char *perf_cache = g_build_filename(g_get_home_dir(), ".debug", NULL);
  add_build_id_tree(g_getenv("PERF_BUILDID_DIR") ? g_getenv("PERF_BUILDID_DIR") : perf_cache, build_id, entry,
                    candidate_paths);

  /* Earlier downloads are used without network access, and so without consent. */
  g_autofree char *download_cache = g_build_filename(g_get_user_cache_dir(), "debuginfod_client", NULL);
  if (is_debug || g_str_equal(entry, "elf"))
    ADD_PATH(candidate_paths,
             g_getenv("DEBUGINFOD_CACHE_PATH") ? g_getenv("DEBUGINFOD_CACHE_PATH") : download_cache, build_id,
             is_debug ? "debuginfo" : "executable");
}

bool eg_search_context_is_other_host(const EgSymbolSearchContext *search) {
  return search->host_name && !g_str_equal(search->host_name, g_get_host_name());
}
