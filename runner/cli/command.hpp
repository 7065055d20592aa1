// A subcommand, described as data. Only program.cpp includes CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "filters/methods/filter.hpp"
#include "filters/model/families.hpp"

namespace lpf {

namespace status {
inline constexpr int done = 0;
inline constexpr int some_failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int impossible = 3;
inline constexpr int exhausted = 4;
}  // namespace status

// A size that may be given with a unit, as in 500M or 4GB.
struct Bytes {
  std::uint64_t count = 0;
};

struct Option {
  std::string name;  // "--seed", or "CONFIG" for a positional argument
  std::string help;
  // Where the value goes. A bool is a flag; a vector takes each use of an option, or many arguments.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::uint64_t*, std::optional<std::uint64_t>*,
               double*, Bytes*>
      target;
  bool required = false;
};

struct Command {
  std::string name;  // "filter", or "learn effects" for a command within a group
  std::string summary;
  std::string example;
  std::vector<Option> options;
  // Returns the exit status; the library's exceptions are turned into theirs. It owns what the
  // options point to, as a captured shared_ptr.
  std::function<int()> run;
};

// The methods and model families that commands know by name.
struct Catalogue {
  std::vector<Method> methods = built_in_methods();
  std::vector<Family> families = built_in_families();
};

}  // namespace lpf
