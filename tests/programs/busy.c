/* Keeps a processor busy in inlined code, calls, the C library, a signal handler and a noreturn function,
 * so that a clock interrupts it at all kinds of instruction. */
#include "fault.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile unsigned sink;

INLINED unsigned mix(unsigned x) {
  return (x ^ x >> 7) * 0x9e3779b1U;
}

INLINED void stir(unsigned rounds) {
  for (unsigned i = 0; i < rounds; i++)
    sink = mix(sink + i);
}

static int compare(const void *a, const void *b) {
  return (int)(mix(*(const unsigned *)a) >> 1) - (int)(mix(*(const unsigned *)b) >> 1);
}

static CALLED void sort(void) {
  unsigned numbers[64];
  char text[32];
  for (unsigned i = 0; i < 64; i++)
    numbers[i] = sink + i;
  qsort(numbers, 64, sizeof *numbers, compare);
  sink += (unsigned)snprintf(text, sizeof text, "%u", numbers[0]);
}

static void handler(int number) {
  stir(500 * (unsigned)number);
}

static CALLED __attribute__((noreturn)) void finish(void) {
  while (clock() < CLOCKS_PER_SEC / 5)
    stir(100000);
  exit(0);
}

int main(void) {
  signal(SIGUSR1, handler);
  while (clock() < CLOCKS_PER_SEC / 6) {
    for (int i = 0; i < 10; i++)
      sort();
    stir(5000);
    raise(SIGUSR1);
  }
  finish();
}
