#include "symbols/locate/options.h"

char **eg_symbol_options_prepend_path(const char *first, const EgSymbolOptions *self) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  if (first)
    g_strv_builder_add(paths, first);
  if (self->symbol_paths)
    g_strv_builder_addv(paths, (const char **)self->symbol_paths);
  return g_strv_builder_end(paths);
}

void eg_symbol_options_clear(EgSymbolOptions *self) {
  g_clear_pointer(&self->symbol_paths, g_strfreev);
  g_clear_pointer(&self->sysroot, g_free);
}
