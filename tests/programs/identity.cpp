/* Functions that must add up, and functions that must stay apart. Each has a weight of its own. */
#include "identity.h"

static CALLED void twin(int count) { /* first twin */
  fault(count + 1);
}

CALLED void overloaded(int count) {
  fault(count);
}

CALLED void overloaded(double count) {
  fault((int)count);
}

INLINED void melted_overload(int count) {
  fault(count);
}

INLINED void melted_overload(const char *) {
  fault(7);
}

namespace shapes {
template <typename T> struct Box {
  CALLED void fill(int count) {
    fault(count + (int)sizeof(T));
  }
};
} // namespace shapes

namespace {
struct Hidden {
  CALLED void get(int count) {
    fault(count * 2);
  }
  CALLED void get(int count) const {
    fault(count * 3);
  }
};
} // namespace

template <typename Function> CALLED void apply(Function function) {
  function();
  STAY();
}

int main(int argc, char **) {
  twin(argc);
  other_file(argc);
  overloaded(argc + 3);
  overloaded(argc + 4.0);
  melted_overload(6);
  melted_overload("");
  auto first = [](int count) CALLED { fault(count + 7); };  /* first lambda */
  auto second = [](int count) CALLED { fault(count + 8); }; /* second lambda */
  first(argc);
  second(argc);
  [](int count) __attribute__((always_inline)) { fault(count); }(10);
  [](int count) __attribute__((always_inline)) { fault(count); }(11);
  shapes::Box<char>().fill(argc + 10);
  shapes::Box<short>().fill(argc + 10);
  Hidden hidden;
  hidden.get(argc + 6);
  static_cast<const Hidden &>(hidden).get(argc + 4);
  apply([argc]() CALLED { fault(argc + 15); });
  apply([argc]() CALLED { fault(argc + 16); });
  everywhere(2);
  void (*volatile pointer)(int) = everywhere;
  pointer(4);
  return 0;
}
