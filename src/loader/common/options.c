#include "loader/common/options.h"

#include "base/error.h"
#include "base/options.h"

#include <glib/gi18n.h>

GOptionEntry *eg_load_options_get_entries(EgLoadOptions *self) {
  const GOptionEntry entries[] = {
      {"symbol-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->symbols.symbol_paths,
       N_("Also seek binaries and debug files here; may be repeated"), N_("DIR")},
      {"sysroot", 0, 0, G_OPTION_ARG_FILENAME, &self->symbols.sysroot,
       N_("A copy of the recording machine’s root folder"), N_("DIR")},
      EG_SWITCH_OPTION("debuginfod", &self->symbols.use_debuginfod,
                       N_("Download what is missing from the servers in DEBUGINFOD_URLS")),
      {"remarks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->remarks,
       N_("The compiler’s inlining remarks: a file, a build log or a folder; may be repeated"), N_("FILE")},
      {"binary", 0, 0, G_OPTION_ARG_FILENAME, &self->binary,
       N_("The program that was profiled, for a file that does not name it"), N_("FILE")},
      G_OPTION_ENTRY_NULL,
  };
  return g_memdup2(entries, sizeof entries);
}

bool eg_load_options_validate(const EgLoadOptions *self, GError **error) {
  for (char **path = self->symbols.symbol_paths; path && *path; path++)
    if (!g_file_test(*path, G_FILE_TEST_EXISTS))
      return eg_set_error(error, EG_ERROR_USAGE, _("--symbol-path: %s does not exist."), *path);
  if (self->binary && !g_file_test(self->binary, G_FILE_TEST_IS_REGULAR))
    return eg_set_error(error, EG_ERROR_USAGE, _("--binary: %s is not a file."), self->binary);
  if (self->symbols.sysroot && !g_file_test(self->symbols.sysroot, G_FILE_TEST_IS_DIR))
    return eg_set_error(error, EG_ERROR_USAGE, _("--sysroot: %s is not a folder."), self->symbols.sysroot);
  return true;
}

bool eg_load_options_has_any(const EgLoadOptions *self) {
  return self->symbols.symbol_paths || self->symbols.sysroot || self->symbols.use_debuginfod ||
         self->binary || self->remarks;
}

void eg_load_options_clear(EgLoadOptions *self) {
  eg_symbol_options_clear(&self->symbols);
  g_clear_pointer(&self->binary, g_free);
  g_clear_pointer(&self->remarks, g_strfreev);
}
