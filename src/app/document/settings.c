#include "config.h"

#include "app/document/settings.h"

#include "base/files.h"

/* A build directory has its compiled schema in data/, so that the program also runs uninstalled. */
static GSettingsSchemaSource *find_schemas(void) {
  GSettingsSchemaSource *installed = g_settings_schema_source_get_default();
  const char *const directories[] = {"../data", "../share/glib-2.0/schemas"};
  for (gsize i = 0; i < G_N_ELEMENTS(directories); i++) {
    g_autofree char *path = eg_resolve_executable_relative_path(directories[i]);
    GSettingsSchemaSource *source = g_settings_schema_source_new_from_directory(path, installed, false, NULL);
    if (source)
      return source;
  }
  return g_settings_schema_source_ref(installed);
}

GSettings *eg_get_settings(void) {
  static GSettings *settings;
  if (!settings) {
    g_autoptr(GSettingsSchemaSource) source = find_schemas();
    g_autoptr(GSettingsSchema) schema = g_settings_schema_source_lookup(source, APP_ID, true);
    settings = schema ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(APP_ID);
  }
  return settings;
}

EgLoadOptions *eg_get_command_line_options(void) {
  static EgLoadOptions options;
  return &options;
}

GPtrArray *eg_get_command_line_files(void) {
  static GPtrArray *files;
  if (!files)
    files = g_ptr_array_new_with_free_func(g_object_unref);
  return files;
}

bool eg_command_line_applies_to_file(GFile *file) {
  GPtrArray *files = eg_get_command_line_files();
  return files->len == 0 || g_ptr_array_find_with_equal_func(files, file, (GEqualFunc)g_file_equal, NULL);
}

EgSymbolOptions eg_get_current_symbol_options(char *const *extra_paths) {
  const EgSymbolOptions *command_line = &eg_get_command_line_options()->symbols;
  g_auto(GStrv) saved_paths = NULL;
  g_autofree char *sysroot = NULL;
  g_settings_get(eg_get_settings(), "symbol-paths", "^aay", &saved_paths);
  g_settings_get(eg_get_settings(), "sysroot", "^ay", &sysroot);

  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  char *const *const lists[] = {extra_paths, command_line->symbol_paths, saved_paths};
  for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
    if (lists[i])
      g_strv_builder_addv(paths, (const char **)lists[i]);
  const char *root = command_line->sysroot ? command_line->sysroot : sysroot;
  return (EgSymbolOptions){g_strv_builder_end(paths), *root ? g_strdup(root) : NULL,
                           command_line->use_debuginfod};
}

void eg_settings_update_path_list(const char *key, const char *path, bool should_prepend) {
  g_auto(GStrv) old_paths = NULL;
  g_settings_get(eg_get_settings(), key, "^aay", &old_paths);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (should_prepend)
    g_strv_builder_add(builder, path);
  for (char **other = old_paths; *other; other++)
    if (!g_str_equal(*other, path))
      g_strv_builder_add(builder, *other);
  g_auto(GStrv) paths = g_strv_builder_end(builder);
  g_settings_set(eg_get_settings(), key, "^aay", paths);
}
