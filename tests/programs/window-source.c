/* Spends nearly all its time on one line, loop and body together, of an inlined helper. */

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void churn(long rounds) {
  // clang-format off
  for (long i = 0; i < rounds; i++) sink = sink * 31 + 7; /* hottest */
  // clang-format on
}

int main(void) {
  churn(100000000);
  return 0;
}
