#include "base/heap.h"

#include <malloc.h>

constexpr int HEAP_INCREMENT = 16 << 20;

/* Larger blocks are mapped separately, so they grow without a copy and are unmapped when freed. */
constexpr int MMAP_THRESHOLD = 1 << 20;

void eg_heap_configure(void) {
  mallopt(M_TOP_PAD, HEAP_INCREMENT);
  mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
  mallopt(M_MXFAST, 0); /* Fast bins only defer the coalescing of libdw's many small blocks. */
}

void eg_heap_trim(void) {
  malloc_trim(0);
}
