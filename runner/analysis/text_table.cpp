#include "runner/analysis/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lpf::runner {

std::string render(const TextTable& table, std::size_t most_rows) {
  const std::size_t shown = std::min(most_rows, table.rows.size());
  std::vector<std::vector<std::string>> lines{table.header};
  lines.insert(lines.end(), table.rows.begin(), table.rows.begin() + static_cast<std::ptrdiff_t>(shown));
  std::vector<std::size_t> widths(table.header.size());
  for (auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      // A name must not be able to steer the terminal.
      std::ranges::replace_if(line[i], [](unsigned char c) { return c < ' '; }, '?');
      widths[i] = std::max(widths[i], line[i].size());
    }
  }
  std::string text = table.title + "\n\n";
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      text += i < table.label_columns ? fmt::format("{:<{}}  ", line[i], widths[i])
                                      : fmt::format("{:>{}}  ", line[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  if (shown < table.rows.size()) text += fmt::format("... and {} more rows\n", table.rows.size() - shown);
  return text;
}

}  // namespace lpf::runner
