/* GNU C's nested functions. */
#include "fault.h"

CALLED void first(int one) {
  CALLED void step(int count) {
    CALLED void deeper(void) {
      fault(one + 2);
    }
    fault(count + one);
    deeper();
    STAY();
  }
  step(one);
  STAY();
}

CALLED void second(int one) {
  CALLED void step(void) {
    fault(one + 3);
  }
  inline __attribute__((always_inline)) void tiny(void) {
    fault(one + 4);
  }
  step();
  tiny();
}

INLINED void melted(int one) {
  CALLED void orphan(void) {
    fault(one + 5);
  }
  orphan();
}

int main(int argc, char **argv) {
  (void)argv;
  first(argc);
  second(argc);
  melted(argc);
  return 0;
}
