#include "fuzz.h"

static void check_lookup(const EgJitSymbols *symbols, guint64 address, guint64 time) {
  EgJitFrame frame;
  if (!eg_jit_symbols_get_frame(symbols, eg_jit_symbols_find(symbols, address, time), &frame))
    return;
  /* Lets AddressSanitizer check that the strings are readable. */
  g_free(g_strconcat(frame.name, frame.file, NULL));
  g_assert_nonnull(frame.name);
}

void eg_fuzz_jit_lookups(const EgJitSymbols *symbols) {
  for (guint64 address = EG_FUZZ_FIRST_ADDRESS; address <= EG_FUZZ_LAST_ADDRESS; address += 0x30) {
    check_lookup(symbols, address, 15);
    check_lookup(symbols, address, G_MAXUINT64);
  }
  check_lookup(symbols, 0, 0);
  check_lookup(symbols, G_MAXUINT64 - 1, 0);
}
