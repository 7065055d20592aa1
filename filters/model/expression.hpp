// Parenthesised text, in lower case and with the place of every word.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "filters/model/source.hpp"

namespace lpf {

inline constexpr std::size_t max_nesting = 400;
// Words and lists in one domain, problem or trace item. Each takes 64 bytes, however short it is.
inline constexpr std::size_t max_words = 20'000'000;

struct Expression {
  std::string word;  // empty for a list
  std::vector<Expression> items;
  Place place;

  [[nodiscard]] bool is_list() const { return word.empty(); }
  // The first word of a list, or the word itself.
  [[nodiscard]] std::string_view head() const { return items.empty() ? word : items[0].word; }
  [[nodiscard]] std::span<const Expression> arguments() const {
    return std::span(items).subspan(items.empty() ? 0 : 1);
  }
  // Written out again, cut off with "..." past about `longest` bytes.
  [[nodiscard]] std::string text(std::size_t longest = std::string::npos) const;
};

// Reads one expression after another. The file's name and text must outlive it.
class ExpressionReader {
 public:
  ExpressionReader(std::string_view file, std::string_view text, std::uint32_t first_line = 1);
  std::optional<Expression> next();

 private:
  // A word, or the start of a list.
  struct Token {
    Place place;
    const char* start;
    std::uint32_t size;  // of a word in bytes, or of a list in items
    bool plain = true;   // a word has no capitals
  };

  void skip_space();
  void scan_word(Token& token);
  bool scan();
  static void build(Expression& expression, const Token*& token);

  std::string_view file_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t line_start_ = 0;
  std::uint32_t line_;
  // An expression is scanned before it is built, so that each list is made at its full size.
  std::vector<Token> tokens_;
  std::vector<std::uint32_t> open_;  // the tokens of the lists that have not been closed
};

std::vector<Expression> read_expressions(const Source& source);

// Of the text that is left to read, which must not be empty: the bytes in the space that it starts
// with, and whether it starts with a line's last byte.
std::size_t space_length(std::string_view rest);
bool ends_line(std::string_view rest);

// By how much a line opens more parentheses than it closes, comments aside.
int open_parentheses(std::string_view line);

// A finite number, as in 0.8, .8, 8e-1 or 4/5.
std::optional<double> to_number(std::string_view word);

}  // namespace lpf
