#include "symbols/dwarf/resolved-address.h"

static void clear_resolved_address(gpointer resolved) {
  g_free(((EgResolvedAddress *)resolved)->inline_frames);
}

GArray *eg_resolved_address_array_new(void) {
  GArray *addresses = g_array_new(false, false, sizeof(EgResolvedAddress));
  g_array_set_clear_func(addresses, clear_resolved_address);
  return addresses;
}
