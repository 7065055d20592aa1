// Tab-separated text, row by row. Blank lines and lines that start with # are passed over.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "filters/model/source.hpp"

namespace lpf::text {

struct Row {
  const Source* source = nullptr;
  std::string_view line;
  std::uint32_t line_number = 0;
  std::vector<std::string_view> fields;  // less the space around them

  // These throw InputError that points at the field.
  [[noreturn]] void refuse(std::size_t field, std::string_view message) const;
  void require(std::size_t count, std::string_view layout) const;
  [[nodiscard]] double number(std::size_t field) const;
};

// Each line that is not blank, with its number.
void for_each_line(const Source& source, const std::function<void(std::string_view, std::uint32_t)>& visit);

void for_each_row(const Source& source, const std::function<void(const Row&)>& visit);

}  // namespace lpf::text
