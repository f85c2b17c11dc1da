// One call for each of an inliner's decisions. A line's tag starts with the function that runs beneath it.
#define MIX(k) x = (x ^ (x >> ((k) % 11 + 2))) * (4 * (k) + 3) + x / ((k) + 3);
#define MIX5(k) MIX(k) MIX(k + 1) MIX(k + 2) MIX(k + 3) MIX(k + 4)
#define MIX25(k) MIX5(k) MIX5(k + 5) MIX5(k + 10) MIX5(k + 15) MIX5(k + 20)

unsigned apart(unsigned x);
unsigned imported(unsigned x);

unsigned bulky(unsigned x) {
  MIX25(1);
  MIX25(26);
  MIX25(51);
  return x;
}

__attribute__((noinline)) unsigned barred(unsigned x) {
  return x / 5 + x % 13;
}
__attribute__((noinline)) unsigned landing(unsigned x) {
  return x / 9 + x % 17;
}
__attribute__((noinline)) unsigned jumper(unsigned x) {
  return landing(x ^ 5);
}
__attribute__((noinline)) unsigned light(unsigned x) {
  return x / 3;
}

unsigned pointee(unsigned x) {
  return x + (x >> 4);
}
unsigned (*volatile pointer)(unsigned) = pointee;

// GCC's early inliner refuses this one, and its main inliner takes it.
unsigned middling(unsigned x) {
  x = (x * 7 + 2) ^ ((x >> 2) * 7 + 2);
  x ^= x >> 9;
  x *= 0x85ebca6bu;
  return x ^ apart(x); // apart within
}

__attribute__((noinline)) unsigned hot(unsigned n) {
  unsigned x = 1;
  for (unsigned i = 0; i < n; i++) {
    x += middling(x); // middling
    if (i % 8 == 0)
      x += bulky(x);  // bulky
    x += barred(x);   // barred
    x += apart(x);    // apart
    x += pointer(x);  // pointee
    x += imported(x); // imported
    x += jumper(x);   // landing
    x += light(x);    // light
  }
  return x;
}

int main(int argc, char **argv) {
  return hot(argc * 1000) == 0;
}
