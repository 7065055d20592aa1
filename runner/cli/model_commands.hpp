// The commands that take a model's files.
#pragma once

#include "runner/cli/command.hpp"

namespace lpf {

Command filter_command(const Catalogue& catalogue);
Command simulate_command();
Command check_command();

}  // namespace lpf
