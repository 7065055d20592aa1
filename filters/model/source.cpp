#include "filters/model/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <numeric>
#include <system_error>
#include <vector>

#include "filters/logic/errors.hpp"

namespace lpf {
namespace {

// Edit distance in which swapping two neighbours, the commonest slip, counts once.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

Source read_source(const std::filesystem::path& path) {
  const bool piped = path == "-";
  Source source{piped ? "<stdin>" : path.string(), {}};
  std::ifstream file;
  if (!piped) file.open(path, std::ios::binary);
  std::istream& input = piped ? std::cin : file;
  std::array<char, 1 << 16> block;
  while (input.read(block.data(), block.size()) || input.gcount() > 0) {
    const std::string_view part(block.data(), input.gcount());
    if (part.contains('\0')) {
      throw InputError(
          located(source.name, {}, "holds NUL bytes, so it is binary or UTF-16; save it as UTF-8"));
    }
    source.text += part;
    if (source.text.size() > max_file_bytes) {
      throw InputError(fmt::format("{}: is past the limit of {} MiB", source.name, max_file_bytes >> 20));
    }
  }
  if (!input.eof()) {
    throw InputError(
        fmt::format("{}: cannot be read: {}", source.name, std::generic_category().message(errno)));
  }
  if (source.text.starts_with("\xEF\xBB\xBF")) source.text.erase(0, 3);
  return source;
}

std::string located(std::string_view file, Place place, std::string_view message) {
  return fmt::format("{}:{}:{}: {}", file, place.line, place.column, message);
}

std::string did_you_mean(std::string_view word, std::span<const std::string> known) {
  constexpr std::size_t longest = 100;
  if (word.size() > longest) return "";
  std::size_t least = std::max<std::size_t>(1, word.size() / 3) + 1;
  const std::string* nearest = nullptr;
  for (const std::string& name : known) {
    if (name.size() >= word.size() + least || word.size() >= name.size() + least) continue;
    if (const std::size_t gap = distance(word, name); gap < least) {
      least = gap;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean '{}'?", *nearest);
}

}  // namespace lpf
