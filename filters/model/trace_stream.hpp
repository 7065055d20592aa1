// A trace that is read as it arrives.
#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "filters/model/expression.hpp"

namespace lpf {

class TraceStream {
 public:
  // "-" is standard input.
  explicit TraceStream(const std::string& path);

  // Waits for no more input than the line on which the item ends.
  std::optional<Expression> next();
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  bool read_lines();

  std::string name_;
  std::ifstream file_;
  std::istream& input_;
  std::string text_;
  std::uint32_t line_ = 1;
  ExpressionReader reader_{name_, {}};
};

}  // namespace lpf
