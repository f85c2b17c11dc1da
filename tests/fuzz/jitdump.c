#include "fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  g_autoptr(EgJitSymbols) symbols = eg_jit_symbols_new();
  eg_jit_symbols_add_dump(symbols, bytes, length);
  eg_fuzz_jit_lookups(symbols);
  return 0;
}
