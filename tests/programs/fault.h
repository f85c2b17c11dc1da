/* Recorded with `-e page-faults -c 1`, fault(n) is exactly n samples, on any machine and under any load. */
#pragma once

#include <stddef.h>
#include <sys/mman.h>

#define INLINED static inline __attribute__((always_inline))
#define CALLED __attribute__((noinline))

/* After a call, this keeps it from becoming a jump, which would take the caller off the stack. */
#define STAY() __asm__ volatile("")

/* The first call to mmap() can fault on the C library's own pages. */
static __attribute__((constructor)) void warm_up(void) {
  mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

INLINED void fault(int count) {
  for (int i = 0; i < count; i++) {
    void *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *(volatile char *)page = 1; /* store */
  }
}
