/* The C library calls each of these functions: one of them again and again, and the others once. */

#include <pthread.h>
#include <stdlib.h>

#define N_NUMBERS 200000

static unsigned numbers[N_NUMBERS];

static int compare(const void *a, const void *b) {
  return (*(const unsigned *)a > *(const unsigned *)b) - (*(const unsigned *)a < *(const unsigned *)b);
}

static void *worker(void *unused) {
  for (unsigned i = 0; i < 100 * N_NUMBERS; i++)
    numbers[i % N_NUMBERS] = numbers[(i + 7) % N_NUMBERS] * 2654435761U + i;
  return unused;
}

/* It ends in a jump, so no frame of ours lies beneath the comparisons. */
static void sort_numbers(void) {
  qsort(numbers, N_NUMBERS, sizeof *numbers, compare);
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
  return atexit(sort_numbers);
}
