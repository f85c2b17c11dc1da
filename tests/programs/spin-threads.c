/* Keeps two threads busy for as many milliseconds of CPU time as its argument says. */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static volatile unsigned sink;

static inline unsigned mix(unsigned value) {
  return value * 2654435761U ^ value >> 7;
}

__attribute__((noinline)) static void *spin(void *milliseconds) {
  while (clock() / (CLOCKS_PER_SEC / 1000) < strtol(milliseconds, NULL, 10))
    for (int i = 0; i < 500000; i++)
      sink = mix(sink + 1);
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_create(&thread, NULL, spin, argv[argc - 1]);
  spin(argv[argc - 1]);
  return pthread_join(thread, NULL);
}
