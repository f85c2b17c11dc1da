/* Stacks that pass through a signal handler, the C library and a call that never returns. */
#include "fault.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void handler(int number) {
  (void)number;
  fault(2);
}

CALLED void interrupted(void) {
  raise(SIGUSR1); /* raise */
  STAY();
}

static int compare(const void *a, const void *b) {
  fault(3);
  return *(const int *)a - *(const int *)b;
}

CALLED __attribute__((noreturn)) void leave(void) {
  fault(4);
  _exit(0);
}

/* Its call is its last instruction, so the return address lies beyond it. */
CALLED void doomed(void) {
  leave(); /* leave */
}

int main(void) {
  int pair[] = {2, 1};
  signal(SIGUSR1, handler);
  interrupted();
  qsort(pair, 2, sizeof *pair, compare);
  doomed();
}
