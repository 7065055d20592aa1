// The commands that learn from data, and the one that follows a process with what was learned.
#pragma once

#include "runner/cli/command.hpp"

namespace lpf {

Command learn_effects_command();
#ifdef LPF_TEXT
Command learn_locations_command();
Command track_command(const Catalogue& catalogue);
#endif

}  // namespace lpf
