/* GCC splits a function with an early return in two, and may then put the halves together again. */
#include "fault.h"

#define THRICE(count) fault(count), fault(count), fault(count)

void rejoined(int count) {
  if (__builtin_expect(count > 1000, 1))
    return;
  THRICE(count);
}

void halved(int count) {
  if (__builtin_expect(count > 1000, 1))
    return;
  THRICE(count), THRICE(count);
}

/* clang-format off */
static inline void again(int count) { if (count) again(count - 1), fault(1); }
/* clang-format on */

#define DEFINE(name)                                                                                         \
  static inline void name(int count) {                                                                       \
    if (count)                                                                                               \
      name(count - 1), fault(2);                                                                             \
  }
DEFINE(expanded)

int main(int argc, char **argv) {
  (void)argv;
  void (*volatile pointer)(int) = rejoined;
  pointer(argc + 1);
  halved(argc + 2);
  halved(argc + 3);
  again(argc + 19);
  expanded(argc + 19);
  return 0;
}
