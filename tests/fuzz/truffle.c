#include "fuzz.h"

#include "base/json.h"
#include "loader/truffle/log.h"

/* One file can hold a log and a call tree, so this also covers joining them. */
int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  const char *text = (const char *)bytes;
  if (eg_truffle_log_probe(text, length) || eg_json_probe(text, length) ||
      memmem(text, length, "Sampling", 8))
    eg_fuzz_load(bytes, length);
  return 0;
}
