// A table for people to read, on a terminal or in a page.
#pragma once

#include <string>
#include <vector>

namespace lpf::runner {

struct TextTable {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  std::size_t label_columns = 0;  // these come first and are set flush left
};

// Rows past `most_rows` are counted, not shown.
std::string render(const TextTable& table, std::size_t most_rows);

}  // namespace lpf::runner
