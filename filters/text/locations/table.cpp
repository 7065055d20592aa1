#include "filters/text/locations/table.hpp"

#include <fmt/core.h>

#include "filters/text/english/words.hpp"
#include "filters/text/rows.hpp"

namespace lpf::text {

LocationTable read_locations(const Source& source) {
  LocationTable table;
  for_each_row(source, [&](const Row& row) {
    row.require(3, "object, location, probability");
    const double probability = row.number(2);
    if (probability < 0 || probability > 1)
      row.refuse(2, fmt::format("'{}' is not from 0 to 1", row.fields[2]));
    table[lower(row.fields[0])].push_back({lower(row.fields[1]), probability});
  });
  for (auto& [object, places] : table)
    std::ranges::stable_sort(places, std::greater{}, &Whereabouts::probability);
  return table;
}

std::string write_locations(const LocationTable& table, std::string_view row_prefix) {
  std::string text;
  for (const auto& [object, places] : table) {
    for (const auto& [location, probability] : places) {
      text += fmt::format("{}{}\t{}\t{:.3f}\n", row_prefix, object, location, probability);
    }
  }
  return text;
}

}  // namespace lpf::text
