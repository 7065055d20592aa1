// Every subcommand, in the order of `lpf --help`.
#pragma once

#include <vector>

#include "runner/cli/ask.hpp"
#include "runner/cli/command.hpp"
#include "runner/cli/learn_commands.hpp"
#include "runner/cli/model_commands.hpp"
#include "runner/cli/sweep_commands.hpp"

namespace lpf {

inline std::vector<Command> all_commands(const Catalogue& catalogue) {
  std::vector<Command> commands;
  commands.push_back(filter_command(catalogue));
  commands.push_back(simulate_command());
  commands.push_back(check_command());
  commands.push_back(learn_effects_command());
#ifdef LPF_TEXT
  commands.push_back(ask_command(catalogue));
  commands.push_back(learn_locations_command());
  commands.push_back(track_command(catalogue));
#endif
  commands.push_back(run_sweep_command(catalogue));
  commands.push_back(submit_command(catalogue));
  commands.push_back(status_command());
  commands.push_back(merge_command());
  commands.push_back(export_command());
  commands.push_back(report_command());
  commands.push_back(compare_command());
  return commands;
}

}  // namespace lpf
