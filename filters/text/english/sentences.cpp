#include <array>
#include <utility>

#include "filters/text/english/tokens.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

// What word processors put in place of plain characters.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> typography = {{{"\u2018", "'"},
                                                                                       {"\u2019", "'"},
                                                                                       {"\u201c", "\""},
                                                                                       {"\u201d", "\""},
                                                                                       {"\u2013", " - "},
                                                                                       {"\u2014", " - "},
                                                                                       {"\u2026", "."},
                                                                                       {"\u2022", "-"},
                                                                                       {"\u00a0", " "},
                                                                                       {"\u202f", " "},
                                                                                       {"\u200b", ""},
                                                                                       {"\ufeff", ""},
                                                                                       {"\u00ad", ""}}};

std::string plain(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    // Text saved from a terminal keeps the codes that coloured it.
    if (text.starts_with("\x1b[")) {
      text.remove_prefix(std::min(text.find_first_not_of("0123456789;", 2), text.size() - 1) + 1);
      continue;
    }
    const auto* fancy =
        std::ranges::find_if(typography, [&](auto& pair) { return text.starts_with(pair.first); });
    if (fancy != typography.end()) {
      result += fancy->second;
      text.remove_prefix(fancy->first.size());
      continue;
    }
    if (!text.starts_with("\r\n")) result += text[0] == '\r' ? '\n' : text[0];
    text.remove_prefix(1);
  }
  return result;
}

bool is_bullet(std::string_view word) {
  const std::size_t digits = word.find_first_not_of("0123456789");
  return among(word, "- * >") ||
         (digits > 0 && digits == word.size() - 1 && among(word.substr(digits), ". )"));
}

bool ends_sentence(std::string_view word, std::string_view next) {
  const std::string_view bare = word.substr(0, word.find_last_not_of("\"')") + 1);
  if (bare.empty() || !among(bare.substr(bare.size() - 1), ". ! ?")) return false;
  const bool capital_next = next.empty() || is_capital(next[0]) || next[0] == '"';
  if (among(lower(bare), "a.m. p.m. etc.") || (bare != word && bare.back() != '.')) return capital_next;
  return !among(lower(bare), "mr. mrs. ms. dr. prof. st. mt. e.g. i.e. vs.");
}

// A wrapped line may well start with a name, but then the line before it rarely stops at a noun.
bool starts_afresh(std::string_view last, std::string_view first) {
  return is_capital(first[0]) && !last.ends_with(',') && !last.ends_with('.') &&
         !among(lower(last),
                "the a an and or but to of in on at with from by for that when while after before "
                "because then so as gave told his her their is was later");
}

}  // namespace

std::vector<Sentence> split_sentences(const Source& source) {
  const std::string text = plain(source.text);
  // Text with stops is wrapped; only where they are scarce does a line's end stand in for one.
  const auto stops = std::ranges::count_if(text, [](char c) { return c == '.' || c == '?' || c == '!'; });
  const bool by_lines = 3 * stops < std::ssize(split(text, "\n"));
  std::vector<Sentence> sentences;
  bool inside = false;
  std::string_view last;
  std::uint32_t number = 1;
  for (std::size_t start = 0; start < text.size(); ++number) {
    const std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    const auto words = split(line, " \t\f\v\x1a");
    const bool bullet = words.size() > 1 && is_bullet(words[0]);
    if (words.empty() || bullet || (by_lines && starts_afresh(last, words[0]))) inside = false;
    for (std::size_t i = bullet ? 1 : 0; i < words.size(); ++i) {
      last = words[i];
      if (!inside)
        sentences.push_back({"", {number, static_cast<std::uint32_t>(last.data() - line.data() + 1)}});
      sentences.back().text.append(inside ? " " : "").append(last);
      inside = !ends_sentence(last, i + 1 < words.size() ? words[i + 1] : "");
    }
    if (words.size() > 1 && words[0].starts_with('#')) inside = false;
  }
  return sentences;
}

}  // namespace lpf::text
