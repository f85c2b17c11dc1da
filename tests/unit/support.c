#include "support.h"

#include "loader/loader.h"

#include <glib/gstdio.h>

EgFlameGraph *load_flame_graph(const char *stacks) {
  g_autofree char *path = NULL;
  g_autoptr(GError) error = NULL;
  g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
  g_assert_true(g_file_set_contents_full(path, stacks, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_autoptr(EgProfile) profile = eg_load_profile(path, &(EgLoadOptions){0}, &(EgProgress){0}, &error);
  g_unlink(path);
  g_assert_no_error(error);
  return eg_flame_graph_new(profile, &(EgViewOptions){0});
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_tests();
  return g_test_run();
}
