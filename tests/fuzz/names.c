#include "fuzz.h"

#include "base/text.h"
#include "model/profile/names.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  /* As in a profile, and with no slack after it that would hide a read past the end. */
  g_autofree char *printable = eg_text_make_printable((const char *)bytes, length);
  g_autofree char *name = g_strdup(printable);
  for (EgNameLength form = EG_NAME_SHORT; form <= EG_NAME_BARE; form++) {
    g_autofree char *shortened = eg_function_get_short_name(&(EgFunction){.name = name}, form);
    g_assert_true(eg_text_is_printable(shortened, strlen(shortened)));
  }
  return 0;
}
