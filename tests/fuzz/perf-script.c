#include "fuzz.h"

#include "loader/common/format.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  if (eg_perf_script_format.probe((const char *)bytes, length))
    eg_fuzz_load(bytes, length);
  return 0;
}
