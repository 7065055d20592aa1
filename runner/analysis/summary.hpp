// A sweep's results in a few tables.
#pragma once

#include "runner/analysis/experiment.hpp"
#include "runner/analysis/text_table.hpp"

namespace lpf::runner {

// Error by scenario, method and particle count; or, if the config has "equal_time", what each method
// achieves within each budget. Runs that gave no answer are counted beside the errors.
std::vector<TextTable> summarise(const Experiment& experiment);

// "900 runs: 880 ok, 20 collapsed"
std::string describe(const StatusCounts& counts);

// The count of missing runs and the first of them, a line each; "" if none is missing.
std::string describe_missing(const Coverage& coverage);

}  // namespace lpf::runner
