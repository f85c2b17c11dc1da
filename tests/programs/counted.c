/* For gprof: calls whose numbers are known, and functions that exist only to be given samples. */
#define CALLED __attribute__((noinline))
static volatile unsigned long sink;

CALLED void shared(void) {
  sink += 3;
}

static inline __attribute__((always_inline)) void wrapper(void) {
  shared(); /* in wrapper */
  sink += 5;
}

CALLED void often(void) {
  for (int i = 0; i < 30; i++)
    wrapper(); /* in often */
}

CALLED void seldom(void) {
  for (int i = 0; i < 10; i++)
    shared(); /* in seldom */
}

void pong(int depth);

CALLED void ping(int depth) {
  if (depth > 0)
    pong(depth - 1);
  sink += 7;
}

CALLED void pong(int depth) {
  ping(depth);
  sink += 9;
}

int main(void) {
  often();
  seldom();
  ping(4);
  return 0;
}
