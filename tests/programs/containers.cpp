// Spends its time in the standard library's inlined templates.
#include <algorithm>
#include <string>
#include <vector>

int main() {
  std::vector<std::string> words;
  for (unsigned i = 0; i < 200000; i++)
    words.push_back(std::to_string(i * 2654435761u));
  std::sort(words.begin(), words.end());
  return std::binary_search(words.begin(), words.end(), "none");
}
