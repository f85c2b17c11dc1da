#include "fuzz.h"

#include "loader/perf/header.h"

/* This also covers the input decoders: gzip, zstd, UTF-16 and byte-order marks. */
int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize length) {
  if (!eg_perf_has_magic((const char *)bytes, length))
    eg_fuzz_load(bytes, length);
  return 0;
}
