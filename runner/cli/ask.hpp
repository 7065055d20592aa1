// `lpf ask`
#pragma once

#include "runner/cli/command.hpp"

namespace lpf {

#ifdef LPF_TEXT
Command ask_command(const Catalogue& catalogue);
#endif

}  // namespace lpf
