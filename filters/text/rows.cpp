#include "filters/text/rows.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <cmath>

#include "filters/logic/errors.hpp"

namespace lpf::text {

void Row::refuse(std::size_t field, std::string_view message) const {
  const auto column = static_cast<std::uint32_t>(fields[field].data() - line.data() + 1);
  throw InputError(located(source->name, {line_number, column}, message));
}

void Row::require(std::size_t count, std::string_view layout) const {
  if (fields.size() < count)
    refuse(0, fmt::format("expected {} fields with tabs between: {}", count, layout));
}

double Row::number(std::size_t field) const {
  double value = 0;
  if (!absl::SimpleAtod(std::string(fields[field]), &value) || !std::isfinite(value)) {
    refuse(field, fmt::format("'{}' is not a number", fields[field]));
  }
  return value;
}

void for_each_line(const Source& source, const std::function<void(std::string_view, std::uint32_t)>& visit) {
  std::uint32_t number = 0;
  for (const absl::string_view line : absl::StrSplit(source.text, '\n')) {
    ++number;
    if (!absl::StripAsciiWhitespace(line).empty()) visit({line.data(), line.size()}, number);
  }
}

void for_each_row(const Source& source, const std::function<void(const Row&)>& visit) {
  for_each_line(source, [&](std::string_view line, std::uint32_t number) {
    if (line[0] == '#') return;
    Row row{&source, line, number};
    for (const absl::string_view field : absl::StrSplit(absl::string_view(line.data(), line.size()), '\t')) {
      const absl::string_view bare = absl::StripAsciiWhitespace(field);
      row.fields.emplace_back(bare.data(), bare.size());
    }
    visit(row);
  });
}

}  // namespace lpf::text
