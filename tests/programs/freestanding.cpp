// Builds for Windows without its SDK. It is never run.
#ifndef SALT
#define SALT 0
#endif
static volatile int sink;

static inline __attribute__((always_inline)) void inner(int value) {
  sink = value * 3; // in inner
}

static inline __attribute__((always_inline)) void outer(int value) {
  inner(value); // in outer
}

extern "C" int entry(int value) {
  outer(value + SALT); // in entry
  return 0;
}
