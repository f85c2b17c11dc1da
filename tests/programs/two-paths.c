/* Runs an inlined copy of helper(), or calls it if there is an argument. -DFAULT_COUNT gives another build.
 */
#include "fault.h"

#ifndef FAULT_COUNT
#define FAULT_COUNT 5
#endif

static inline __attribute__((always_inline)) void helper(void) {
  fault(FAULT_COUNT);
  STAY();
}

int main(int argc, char **argv) {
  (void)argv;
  void (*volatile pointer)(void) = helper;
  if (argc > 1)
    pointer();
  else
    helper();
  return 0;
}
