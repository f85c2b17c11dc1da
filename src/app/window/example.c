#include "app/window/example.h"

#define RESOURCES "/org/emberglass/Emberglass/example/"

/* Does not rewrite an unchanged file, because a tab that shows it would offer to reload. */
static bool extract_file(const char *name, const char *directory, GError **error) {
  g_autofree char *resource = g_strconcat(RESOURCES, name, NULL);
  g_autofree char *path = g_build_filename(directory, name, NULL);
  g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, error);
  g_autofree char *existing_contents = NULL;
  return bytes &&
         ((g_file_get_contents(path, &existing_contents, NULL, NULL) &&
           g_str_equal(existing_contents, g_bytes_get_data(bytes, NULL))) ||
          g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), error));
}

GFile *eg_extract_example(GError **error) {
  g_autofree char *directory = g_build_filename(g_get_user_cache_dir(), "emberglass", "example", NULL);
  g_mkdir_with_parents(directory, 0700);
  g_auto(GStrv) names = g_resources_enumerate_children(RESOURCES, G_RESOURCE_LOOKUP_FLAGS_NONE, error);
  for (char **name = names; name && *name; name++)
    if (!extract_file(*name, directory, error))
      return NULL;
  return names ? g_file_new_build_filename(directory, "raytracer.folded", NULL) : NULL;
}
