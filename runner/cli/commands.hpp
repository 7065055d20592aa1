// Every subcommand, in the order of `lpf --help`.
#pragma once

#include <vector>

#include "runner/cli/command.hpp"

namespace lpf {

inline std::vector<Command> all_commands([[maybe_unused]] const Catalogue& catalogue) {
  return {};
}

}  // namespace lpf
