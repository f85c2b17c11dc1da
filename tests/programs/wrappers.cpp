// A user lambda and helper, inlined within a chain of library frames.

#include <algorithm>
#include <ctime>
#include <vector>

static unsigned scramble(unsigned value) {
  for (int round = 0; round < 20; round++)
    value = (value * 2654435761U) ^ (value >> 7);
  return value;
}

extern "C" __attribute__((noinline)) long process_values(const std::vector<unsigned> &values) {
  return std::count_if(values.begin(), values.end(),
                       [&](unsigned value) { return scramble(value) > values.back(); });
}

int main(int argc, char **) {
  std::vector<unsigned> values(100000, argc);
  for (std::clock_t end = std::clock() + CLOCKS_PER_SEC / 8; std::clock() < end;)
    values[0] += process_values(values);
  return values.empty();
}
