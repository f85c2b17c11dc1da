/* One helper, inlined both directly and through another, among real calls. */

#include <stdlib.h>

static volatile unsigned sink;

static inline unsigned mix(unsigned value) {
  sink = value * 2654435761U;
  return sink ^ (value >> 7);
}

static inline unsigned twice(unsigned value) {
  sink = value + 11;
  return mix(mix(sink));
}

__attribute__((noinline)) static void settle(unsigned value) {
  sink = value;
}

__attribute__((noinline)) unsigned churn(unsigned value);

unsigned churn(unsigned value) {
  value = mix(value);
  settle(value);                           /* settle */
  value = twice(value + (unsigned)rand()); // NOLINT(cert-msc30-c,cert-msc50-cpp)
  return value + sink;
}

int main(int argc, char **argv) {
  return (int)churn((unsigned)argc);
}
