#include "fuzz.h"

#include "symbols/providers/kallsyms.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  g_autoptr(EgKallsyms) symbols = eg_kallsyms_parse(g_strndup((const char *)bytes, length));
  guint64 text_address = eg_kallsyms_get_address(symbols, "_text");
  for (guint64 offset = 0; offset <= EG_FUZZ_LAST_ADDRESS - EG_FUZZ_FIRST_ADDRESS; offset += 0x70) {
    const char *name = eg_kallsyms_find(symbols, text_address + offset, NULL);
    g_assert_true(!name || eg_kallsyms_get_address(symbols, name) != 0);
    g_free(g_strdup(eg_kallsyms_find(symbols, text_address + offset, "ext4")));
  }
  eg_kallsyms_find(symbols, G_MAXUINT64, NULL);
  return 0;
}
