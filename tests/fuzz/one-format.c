#include "fuzz.h"

#include "loader/common/format.h"

#ifndef FORMAT /* meson names one for each fuzzer that it builds from this file */
#define FORMAT eg_pprof_format
#endif

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  if (FORMAT.probe((const char *)bytes, length))
    eg_fuzz_load(bytes, length);
  return 0;
}
