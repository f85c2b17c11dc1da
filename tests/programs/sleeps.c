/* Sleeps in known functions, and prints how long each sleep took by its own clock. */

#include <pthread.h>
#include <stdio.h>
#include <time.h>

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static __attribute__((noinline)) void nap(long milliseconds) {
  nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static __attribute__((noinline)) void short_nap(void) {
  nap(40);
}

static __attribute__((noinline)) void long_nap(void) {
  nap(120);
}

static __attribute__((noinline)) void thread_nap(void) {
  nap(80);
}

static void measure(const char *name, void (*function)(void)) {
  long long start = now();
  function();
  printf("%s %lld\n", name, now() - start);
}

static void *run_thread(void *unused) {
  measure("thread_nap", thread_nap);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, run_thread, NULL);
  measure("short_nap", short_nap);
  measure("long_nap", long_nap);
  return pthread_join(thread, NULL);
}
