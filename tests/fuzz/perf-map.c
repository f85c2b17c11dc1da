#include "fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  g_autoptr(EgJitSymbols) symbols = eg_jit_symbols_new();
  g_autofree char *text = g_strndup((const char *)bytes, length);
  eg_jit_symbols_add_map(symbols, text);
  g_clear_pointer(&text, g_free); /* No name may point into it. */
  eg_fuzz_jit_lookups(symbols);
  return 0;
}
