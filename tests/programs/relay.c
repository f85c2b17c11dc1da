/* A function behind a pointer, which ends in a jump unless its callee is inlined. */

static volatile unsigned sink;

void work(unsigned count) {
  for (unsigned i = 0; i < count; i++)
    sink = sink * 3 + i;
}

void relay(unsigned count) {
  work(count + 1);
}

int main(void) {
  void (*volatile pointer)(unsigned) = relay;
  pointer(30000000);
  return 0;
}
