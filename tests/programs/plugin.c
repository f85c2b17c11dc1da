/* A library for plugin-host.c. NAME and COUNT tell its builds apart. */
#include "fault.h"

CALLED static void NAME(void) {
  fault(COUNT);
}

void run(void) {
  NAME();
  STAY();
}
