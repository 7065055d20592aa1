#include "filters/model/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "filters/logic/errors.hpp"

namespace lpf {
namespace {

// The bytes that go into a word as they are, wherever they stand.
constexpr std::array<bool, 256> is_plain = [] {
  std::array<bool, 256> plain{};
  for (char byte = '!'; byte <= '~'; ++byte)
    plain[byte] = byte != '(' && byte != ')' && byte != ';' && (byte < 'A' || byte > 'Z');
  return plain;
}();

void write(const Expression& expression, std::size_t longest, std::string& text) {
  if (!expression.is_list()) {
    text += expression.word;
    return;
  }
  text += '(';
  for (const Expression& item : expression.items) {
    if (&item != expression.items.data()) text += ' ';
    if (text.size() > longest) {
      text += "...";
      break;
    }
    write(item, longest, text);
  }
  text += ')';
}

std::optional<double> to_decimal(std::string_view word) {
  double value = 0;
  const char* const first = std::to_address(word.begin());
  const auto [end, error] = std::from_chars(first, first + word.size(), value);
  return error == std::errc() && end == first + word.size() ? std::optional(value) : std::nullopt;
}

// A missing ')' shows only at the end of the file. But sections never nest, so one that has swallowed
// another is the place to look.
const Expression& likely_unclosed(const Expression& outer) {
  const auto is_section = [](const Expression& item) {
    return item.is_list() && item.head().starts_with(':');
  };
  const auto found = std::ranges::find_if(outer.items, [&](const Expression& item) {
    return is_section(item) && std::ranges::any_of(item.items, is_section);
  });
  return found == outer.items.end() ? outer : *found;
}

}  // namespace

std::string Expression::text(std::size_t longest) const {
  std::string written;
  write(*this, longest, written);
  return written;
}

ExpressionReader::ExpressionReader(std::string_view file, std::string_view text, std::uint32_t first_line)
    : file_(file), text_(text), line_(first_line) {}

// No-break spaces come with text pasted from the web, and byte-order marks with joined files.
std::size_t space_length(std::string_view rest) {
  const auto byte = static_cast<unsigned char>(rest[0]);
  if (byte < 0x80) return byte <= ' ' ? 1 : 0;
  for (const std::string_view space : {"\xC2\xA0", "\xEF\xBB\xBF", "\xE2\x80\x8B"}) {
    if (rest.starts_with(space)) return space.size();
  }
  return 0;
}

bool ends_line(std::string_view rest) {
  return rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n"));
}

void ExpressionReader::skip_space() {
  for (bool comment = false; position_ < text_.size();) {
    const std::string_view rest(text_.data() + position_, text_.size() - position_);
    if (rest[0] == ' ') {
      ++position_;
    } else if (ends_line(rest)) {
      comment = false;
      ++line_;
      line_start_ = ++position_;
    } else if (comment || rest[0] == ';') {
      comment = true;
      ++position_;
    } else if (const std::size_t length = space_length(rest); length > 0) {
      position_ += length;
    } else {
      return;
    }
  }
}

std::optional<Expression> ExpressionReader::next() {
  skip_space();
  if (position_ == text_.size()) return std::nullopt;
  const bool closed = scan();
  std::optional<Expression> expression(std::in_place);
  const Token* token = tokens_.data();
  build(*expression, token);
  if (closed) return expression;
  const Expression* innermost = &*expression;
  for (std::size_t depth = 1; depth < open_.size(); ++depth) innermost = &innermost->items.back();
  const Expression& open = likely_unclosed(*innermost);
  throw InputError(located(file_, open.place, fmt::format("'({}' is never closed", open.head())));
}

void ExpressionReader::scan_word(Token& token) {
  const char* const first = text_.data() + position_;
  const char* const end = text_.data() + text_.size();
  const char* last = first;
  for (; last != end; ++last) {
    if (is_plain[static_cast<unsigned char>(*last)]) continue;
    if (*last == ' ' || *last == ')' || *last == '(' || *last == ';' || space_length({last, end}) > 0) break;
    token.plain = false;
  }
  token.size = last - first;
  position_ += token.size;
}

// Returns whether the expression ends before the text does.
bool ExpressionReader::scan() {
  tokens_.clear();
  open_.clear();
  for (; position_ < text_.size(); skip_space()) {
    const Place place{line_, static_cast<std::uint32_t>(position_ - line_start_ + 1)};
    if (text_[position_] == ')') {
      if (open_.empty()) throw InputError(located(file_, place, "this ')' closes nothing"));
      open_.pop_back();
      ++position_;
    } else {
      if (tokens_.size() == max_words)
        throw InputError(
            located(file_, place, fmt::format("this list is past the limit of {} words", max_words)));
      if (!open_.empty()) ++tokens_[open_.back()].size;
      tokens_.push_back({place, text_.data() + position_, 0});
      if (text_[position_] != '(') {
        scan_word(tokens_.back());
      } else if (open_.size() < max_nesting) {
        open_.push_back(tokens_.size() - 1);
        ++position_;
      } else {
        throw InputError(
            located(file_, place, fmt::format("nested past the limit of {} levels", max_nesting)));
      }
    }
    if (open_.empty()) return true;
  }
  return false;
}

void ExpressionReader::build(Expression& expression, const Token*& token) {
  const Token& own = *token++;
  expression.place = own.place;
  if (*own.start == '(') {
    expression.items = std::vector<Expression>(own.size);
    for (Expression& item : expression.items) build(item, token);
    return;
  }
  expression.word.append(own.start, own.size);
  if (own.plain) return;
  for (char& byte : expression.word)
    byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

std::vector<Expression> read_expressions(const Source& source) {
  std::vector<Expression> expressions;
  ExpressionReader reader(source.name, source.text);
  while (auto expression = reader.next()) expressions.push_back(std::move(*expression));
  return expressions;
}

int open_parentheses(std::string_view line) {
  line = line.substr(0, line.find(';'));
  return static_cast<int>(std::ranges::count(line, '(') - std::ranges::count(line, ')'));
}

std::optional<double> to_number(std::string_view word) {
  const std::size_t slash = word.find('/');
  const auto numerator = to_decimal(word.substr(0, slash));
  const auto denominator = slash == std::string_view::npos ? 1.0 : to_decimal(word.substr(slash + 1));
  if (!numerator || !denominator || *denominator == 0) return std::nullopt;
  const double value = *numerator / *denominator;
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace lpf
