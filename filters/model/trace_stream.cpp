#include "filters/model/trace_stream.hpp"

#include <fmt/core.h>

#include <iostream>
#include <system_error>

#include "filters/logic/errors.hpp"
#include "filters/model/trace.hpp"

namespace lpf {

TraceStream::TraceStream(const std::string& path)
    : name_(path == "-" ? "<stdin>" : path), input_(path == "-" ? std::cin : file_) {
  if (path != "-") file_.open(path, std::ios::binary);
  if (!input_)
    throw InputError(fmt::format("{}: cannot be read: {}", name_, std::generic_category().message(errno)));
}

// Up to the first line end at which no parenthesis is open.
bool TraceStream::read_lines() {
  const std::uint32_t first_line = line_;
  text_.clear();
  std::size_t line_start = 0;
  int open = 0;
  for (char byte = 0; input_.get(byte);) {
    text_ += byte;
    if (text_.size() > max_file_bytes) {
      throw InputError(located(name_, {first_line},
                               fmt::format("this item is past the limit of {} MiB", max_file_bytes >> 20)));
    }
    if (byte != '\n') continue;
    ++line_;
    open += open_parentheses(std::string_view(text_).substr(std::exchange(line_start, text_.size())));
    if (open <= 0) break;
  }
  if (input_.bad())
    throw InputError(fmt::format("{}: cannot be read: {}", name_, std::generic_category().message(errno)));
  reader_ = ExpressionReader(name_, text_, first_line);
  return !text_.empty();
}

std::optional<Expression> TraceStream::next() {
  std::optional<Expression> item = next_trace_item(reader_, name_);
  while (!item && read_lines()) item = next_trace_item(reader_, name_);
  return item;
}

}  // namespace lpf
