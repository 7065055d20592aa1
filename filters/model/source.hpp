// Text together with the name that messages call it by.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace lpf {

inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20;

struct Source {
  std::string name;
  std::string text;
};

// The whole file, less a UTF-8 byte-order mark; "-" is standard input. Throws InputError for a file
// that cannot be read, is past max_file_bytes, or holds NUL bytes (binary or UTF-16).
Source read_source(const std::filesystem::path& path);

struct Place {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

// "FILE:LINE:COLUMN: message"
std::string located(std::string_view file, Place place, std::string_view message);

// "; did you mean 'try'?" for the known name nearest to a misspelt one, or "" if none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string> known);

}  // namespace lpf
