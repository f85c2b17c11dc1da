// Standard-library-heavy work on two threads: most frames of an optimised build are inlined.
// Usage: templates SECONDS
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <ios>
#include <iterator>
#include <map>
#include <memory>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

// Internal linkage would change what the compilers inline, and with it the workload.
// NOLINTBEGIN(misc-use-internal-linkage,misc-non-private-member-variables-in-classes)
namespace demo {

inline double draw_numbers(std::mt19937 &engine) {
  std::normal_distribution<double> normal(0.0, 10.0);
  double sum = 0;
  for (int i = 0; i < 60000; i++)
    sum += normal(engine);
  return sum;
}

std::vector<std::string> make_words(std::mt19937 &engine) {
  std::vector<std::string> words;
  std::generate_n(std::back_inserter(words), 4000, [&] {
    std::ostringstream word;
    word << "key" << engine() % 3000 << '@' << std::hex << engine() % 255 << ".test";
    return word.str();
  });
  return words;
}

template <class Map> double count_words(const std::vector<std::string> &words) {
  Map counts;
  for (const auto &word : words)
    counts[word]++;
  return counts.size();
}

double match_words(const std::vector<std::string> &words) {
  const std::regex pattern(R"(([a-z]+)(\d+)@([0-9a-f]+)\.(test|example))");
  return std::count_if(words.begin(), words.begin() + 1500,
                       [&](const std::string &word) { return std::regex_match(word, pattern); });
}

struct Node {
  std::unique_ptr<Node> left, right;
  static std::unique_ptr<Node> grow(int depth) {
    auto node = std::make_unique<Node>();
    if (depth > 0)
      node->left = grow(depth - 1), node->right = grow(depth - 1);
    return node;
  }
  void visit(const std::function<void()> &action) const {
    action();
    if (left)
      left->visit(action), right->visit(action);
  }
};

double work(unsigned seed, double seconds) {
  std::mt19937 engine(seed);
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  double total = 0;
  while (std::chrono::steady_clock::now() < end) {
    auto words = make_words(engine);
    total += draw_numbers(engine) + match_words(words);
    total += count_words<std::map<std::string, int>>(words);
    total += count_words<std::unordered_map<std::string, int>>(words);
    std::stable_sort(words.begin(), words.end());
    Node::grow(13)->visit([&] { total++; });
  }
  return total;
}

} // namespace demo
// NOLINTEND(misc-use-internal-linkage,misc-non-private-member-variables-in-classes)

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): terminating is the error handling
  const double seconds = argc > 1 ? std::strtod(argv[1], nullptr) : 1;
  double other = 0;
  std::thread second([&] { other = demo::work(2, seconds); });
  const double own = demo::work(1, seconds);
  second.join();
  std::printf("%g\n", own + other);
}
