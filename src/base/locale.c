#include "config.h"

#include "base/locale.h"

#include "base/files.h"

#include <glib/gi18n.h>
#include <locale.h>

void eg_locale_init(void) {
  g_autofree char *build_locale_directory = eg_resolve_executable_relative_path("../po");
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, g_file_test(build_locale_directory, G_FILE_TEST_IS_DIR)
                                      ? build_locale_directory
                                      : LOCALEDIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}
