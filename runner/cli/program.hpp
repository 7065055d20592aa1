// The whole command line as a function, so that a program can add its own methods and families.
#pragma once

#include "runner/cli/command.hpp"

namespace lpf {

int run_program(int argc, const char* const* argv, const Catalogue& catalogue = {});

}  // namespace lpf
