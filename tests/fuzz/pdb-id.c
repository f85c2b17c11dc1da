#include "fuzz.h"

#include "symbols/locate/pdb-id.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  g_autofree char *id = eg_pdb_read_id(bytes, length);
  g_assert_true(!id || strlen(id) > 32);
  return 0;
}
