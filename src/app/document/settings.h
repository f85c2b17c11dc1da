#pragma once

#include "loader/common/options.h"

#include <gio/gio.h>

/* Returns the application's GSettings. The caller does not own the reference. */
GSettings *eg_get_settings(void);

/* Returns the process-wide load options from the command line, which extend or override GSettings. */
EgLoadOptions *eg_get_command_line_options(void);

/* Returns the process-wide array of the GFile arguments from the command line. */
GPtrArray *eg_get_command_line_files(void);

/* Returns whether `--binary` and `--remarks` apply to `file`: it is a command-line argument, or there are
 * none. */
bool eg_command_line_applies_to_file(GFile *file);

/* Returns the symbol options with `extra_paths` (may be NULL) first, then the paths from the command line,
 * then those from GSettings. The caller clears the result with eg_symbol_options_clear(). */
EgSymbolOptions eg_get_current_symbol_options(char *const *extra_paths);

/* Removes `path` from the list in the GSettings key `key`, and prepends it if `should_prepend` is true. */
void eg_settings_update_path_list(const char *key, const char *path, bool should_prepend);
