// Runs other programs, never through a shell.
#pragma once

#include <string>
#include <vector>

namespace lpf::runner {

struct ProcessResult {
  int status = 0;
  std::string output;
};

// Waits for the program. Its standard error is ours. Throws InputError if it cannot be started.
ProcessResult run_process(std::vector<std::string> words, const std::string& input = {});

}  // namespace lpf::runner
