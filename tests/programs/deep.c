/* Five samples in a shallow stack, and fifteen under 200 frames of at least 100 bytes each. */
#include "fault.h"

CALLED void descend(int depth, int count) {
  volatile char ballast[100];
  ballast[0] = 0;
  if (depth > 1)
    descend(depth - 1, count);
  else
    fault(count);
  ballast[1] = ballast[0];
}

int main(int argc, char **argv) {
  (void)argv;
  descend(argc, 5);
  descend(argc * 200, 15);
  return 0;
}
