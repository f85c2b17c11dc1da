/* Spends its time in its own code. */
#include <time.h>

static volatile unsigned sink;

int main(void) {
  while (clock() < CLOCKS_PER_SEC / 4)
    for (unsigned i = 0; i < 1000000; i++)
      sink += i;
  return 0;
}
