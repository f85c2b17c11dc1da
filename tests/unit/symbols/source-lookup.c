#include "symbols/locate/source-lookup.h"

#include "base/error.h"
#include "support.h"
#include "symbols/locate/source-text.h"

#include <glib/gstdio.h>

static void remove_path(gpointer path) {
  g_assert_cmpint(g_remove(path), ==, 0);
  g_free(path);
}

/* Returns a new directory, which is removed when the test ends. */
static char *create_directory(void) {
  char *path = g_dir_make_tmp(NULL, NULL);
  g_test_queue_destroy(remove_path, path);
  return path;
}

/* Returns the path of a new file, which is removed when the test ends. */
static const char *write_file(const char *directory, const char *name, const char *contents, gssize length) {
  char *path = g_build_filename(directory, name, NULL);
  g_assert_true(g_file_set_contents_full(path, contents, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_test_queue_destroy(remove_path, path);
  return path;
}

static void assert_found(const EgSourceSearchPaths *paths, const char *file, const char *expected) {
  g_autofree char *path = eg_source_search_paths_find(paths, file);
  g_assert_cmpstr(path, ==, expected);
}

static void test_infer_mapping(void) {
  static const struct {
    const char *file, *located, *from, *to;
  } cases[] = {
      {"/old/build/../src/a.c", "/new/tree/src/a.c", "/old/", "/new/tree/"},
      {"src/a.c", "/new/src/a.c", "", "/new/"},
      {"/old/a.c", "/new/data.c", "/old/a.c", "/new/data.c"},
      {"C:\\work\\src\\a.c", "/new/src/a.c", "C:/work/", "/new/"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(EgSourceMapping) mapping = eg_source_mapping_infer(cases[i].file, cases[i].located);
    g_assert_cmpstr(mapping.from, ==, cases[i].from);
    g_assert_cmpstr(mapping.to, ==, cases[i].to);
  }
}

static void test_precedence(void) {
  char *old_directory = create_directory();
  char *new_directory = create_directory();
  const char *original = write_file(old_directory, "a.c", "", 0);
  const char *moved = write_file(new_directory, "a.c", "", 0);
  const char *sibling = write_file(new_directory, "b.c", "", 0);
  g_autofree char *old_sibling = g_build_filename(old_directory, "b.c", NULL);
  g_auto(EgSourceMapping) mapping = eg_source_mapping_infer(original, moved);
  EgSourceSearchPaths paths = {.mappings = &mapping, .mapping_count = 1};
  assert_found(&paths, original, original);
  assert_found(&paths, old_sibling, sibling);
  assert_found(&paths, "a.c", NULL);
  assert_found(&(EgSourceSearchPaths){.profile_directory = new_directory}, "a.c", moved);
  assert_found(&(EgSourceSearchPaths){.sysroot = new_directory}, "/deleted/../a.c", moved);
}

static void test_read_text(void) {
  gint64 mtime = 0;
  const char *path = write_file(create_directory(), "a.c", "caf\xe9\r\ntwo\u2028\n", -1);
  g_autofree char *text = eg_source_text_read(path, &mtime, NULL);
  g_assert_cmpstr(text, ==, "caf\uFFFD\ntwo");
  g_assert_cmpint(mtime, >, 0);

  g_autoptr(GError) error = NULL;
  const char *binary = write_file(create_directory(), "a.o", "a\0b", 3);
  g_assert_null(eg_source_text_read(binary, &mtime, &error));
  g_assert_error(error, EG_ERROR, EG_ERROR_UNRECOGNIZED);
}

void add_tests(void) {
  g_test_add_func("/source-lookup/infer-mapping", test_infer_mapping);
  g_test_add_func("/source-lookup/precedence", test_precedence);
  g_test_add_func("/source-lookup/read-text", test_read_text);
}
