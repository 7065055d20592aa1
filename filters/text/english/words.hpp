// Small helpers for words and lists of words.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace lpf::text {

// Whether a word is in a list separated by spaces, in which '_' stands for a space within an entry.
inline bool among(std::string_view word, std::string_view list) {
  const auto same = [](char ours, char listed) { return ours == (listed == '_' ? ' ' : listed); };
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(' ', start), list.size());
    if (end - start == word.size() && std::equal(word.begin(), word.end(), list.begin() + start, same)) {
      return true;
    }
    start = end + 1;
  }
  return false;
}

// The pieces between separators, less the empty ones.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separators = " ") {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

inline std::string replaced(std::string_view text, char from, char to) {
  std::string result(text);
  std::ranges::replace(result, from, to);
  return result;
}

inline bool is_capital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

inline std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (is_capital(letter)) letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

}  // namespace lpf::text
