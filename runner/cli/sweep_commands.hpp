// The commands that run sweeps and read their results.
#pragma once

#include "runner/cli/command.hpp"

namespace lpf {

Command run_sweep_command(const Catalogue& catalogue);
Command submit_command(const Catalogue& catalogue);
Command status_command();
Command merge_command();
Command export_command();
Command report_command();
Command compare_command();

}  // namespace lpf
