/* GCC splits and specialises these. Built twice, with and without -DOTHER, it defines each name twice. */
#include "fault.h"

static __attribute__((cold, noinline)) void rarely(void) {
  STAY();
}

static CALLED void split(int count) {
  fault(count);
  if (count == RARE) {
    rarely();
    fault(RARE);
  }
}

#ifdef OTHER
static CALLED void specialised(int count, int factor) {
  fault(count * factor);
}

CALLED void exported(int count) {
  fault(count);
  if (count == RARE) {
    rarely();
    fault(RARE + 1);
  }
}

void other_file(int one) {
  split(one + 9);
  specialised(one, 7);
  specialised(one + 1, 7);
  exported(one + 9);
}
#else
void other_file(int one);

int main(int argc, char **argv) {
  (void)argv;
  split(argc + 1);
  other_file(argc);
  return 0;
}
#endif
