/* A leaf that needs no frame, so that a frame-pointer chain passes over its caller. */
#include "fault.h"

CALLED void leaf(volatile char *page) {
  *page = 1;
}

CALLED void middle(void) {
  for (int i = 0; i < 5; i++)
    leaf(mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  STAY();
}

int main(void) {
  middle();
  return 0;
}
