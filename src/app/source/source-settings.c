#include "app/source/source-settings.h"

#include "app/document/document-loading.h"
#include "app/document/settings.h"

#define MAPPINGS_KEY "source-mappings"

EgSourceSearchPaths eg_get_source_search_paths(const EgDocument *document) {
  g_auto(EgSymbolOptions) symbols = eg_get_current_symbol_options(NULL);
  g_autoptr(GFile) directory = eg_document_get_directory(document);
  g_autoptr(GVariant) saved = g_settings_get_value(eg_get_settings(), MAPPINGS_KEY);
  gsize mapping_count = g_variant_n_children(saved);
  EgSourceMapping *mappings = g_new(EgSourceMapping, mapping_count);
  for (gsize i = 0; i < mapping_count; i++)
    g_variant_get_child(saved, i, "(^ay^ay)", &mappings[i].from, &mappings[i].to);
  return (EgSourceSearchPaths){directory ? g_file_get_path(directory) : NULL,
                               g_steal_pointer(&symbols.sysroot), mappings, mapping_count};
}

/* Removes the mapping of `from` to `to`, and prepends it if `should_prepend` is true. */
static void update_mappings(const char *from, const char *to, bool should_prepend) {
  g_autoptr(GVariantIter) old = NULL;
  g_settings_get(eg_get_settings(), MAPPINGS_KEY, "a(ayay)", &old);
  GVariantBuilder mappings;
  g_variant_builder_init(&mappings, G_VARIANT_TYPE("a(ayay)"));
  if (should_prepend)
    g_variant_builder_add(&mappings, "(^ay^ay)", from, to);
  for (const char *old_from, *old_to; g_variant_iter_next(old, "(^&ay^&ay)", &old_from, &old_to);)
    if (!g_str_equal(old_from, from) || !g_str_equal(old_to, to))
      g_variant_builder_add(&mappings, "(^ay^ay)", old_from, old_to);
  g_settings_set_value(eg_get_settings(), MAPPINGS_KEY, g_variant_builder_end(&mappings));
}

void eg_source_mapping_save(const char *file, const char *located_path) {
  g_auto(EgSourceMapping) mapping = eg_source_mapping_infer(file, located_path);
  update_mappings(mapping.from, mapping.to, true);
}

void eg_source_mapping_remove(const char *from, const char *to) {
  update_mappings(from, to, false);
}
