/* Spends half its time in an inlined helper and half in a real call, so that both have wide bars. */

#include <stdlib.h>

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void mix(long rounds) {
  for (long i = 0; i < rounds; i++)
    sink = sink * 31 + 7; /* in mix */
}

__attribute__((noinline)) static void stir(long rounds) {
  for (long i = 0; i < rounds; i++)
    sink = sink * 33 + 5; /* in stir */
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 50000000;
  mix(rounds);  /* calls mix */
  stir(rounds); /* calls stir */
  return EXIT_SUCCESS;
}
