// Experiments that score the reading of English on labelled data. A config asks for one with "benchmark".
#pragma once

#include <span>

#include "filters/methods/filter.hpp"
#include "runner/config/config.hpp"

namespace lpf::runner {

struct BenchmarkOptions {
  std::filesystem::path out;
  std::uint64_t threads = 0;
  bool dry_run = false;
  bool fresh = false;  // set aside whatever is at `out`, even if it is no benchmark's result
};

// Prints the scores and stores them, a row for each. Earlier results are set aside, never replaced.
void run_benchmark(const Config& config, std::span<const Method> methods, const BenchmarkOptions& options);

}  // namespace lpf::runner
