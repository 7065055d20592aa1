// Every subcommand, in the order of `lpf --help`.
#pragma once

#include <vector>

#include "runner/cli/command.hpp"
#include "runner/cli/learn_commands.hpp"
#include "runner/cli/model_commands.hpp"

namespace lpf {

inline std::vector<Command> all_commands(const Catalogue& catalogue) {
  std::vector<Command> commands;
  commands.push_back(filter_command(catalogue));
  commands.push_back(simulate_command());
  commands.push_back(check_command());
  commands.push_back(learn_effects_command());
#ifdef LPF_TEXT
  commands.push_back(learn_locations_command());
  commands.push_back(track_command(catalogue));
#endif
  return commands;
}

}  // namespace lpf
