/* A short run through one inlined and one real function. */

static inline __attribute__((always_inline)) long mix(long value) {
  return value * value % 1000003 + 7;
}

__attribute__((noipa)) static long work(long count) {
  long sum = 1;
  for (long i = 0; i < count; i++)
    sum = mix(sum + i);
  return sum;
}

int main(void) {
  return work(15000000) == 3;
}
