// A config, checked and expanded.
//
//   Sweep sweep = read_sweep(read_config(read_source("talk.json")), methods, families);
#pragma once

#include <optional>
#include <span>

#include "filters/methods/filter.hpp"
#include "runner/config/config.hpp"
#include "runner/config/scenario.hpp"

namespace lpf::runner {

struct Setting {
  const Method* method = nullptr;
  FilterOptions options;
};

// What each run, or each baseline, may spend.
struct Allowance {
  std::optional<double> seconds;
  std::size_t memory = std::size_t{1} << 30;
};

struct Sweep {
  Config config;  // with its defaults filled in
  Plan plan;
  std::vector<Scenario> scenarios;  // in step with the plan's, as are the settings
  std::vector<Setting> settings;
  Method baseline;
  Allowance run_allowance;
  Allowance baseline_allowance{.seconds = 60};
};

// The methods and families must outlive the sweep. Throws InputError, also for a fault in a model,
// trace or query, so that it shows before any time is spent.
Sweep read_sweep(Config config, std::span<const Method> methods, std::span<const Family> families);

}  // namespace lpf::runner
