// The work of a sweep: making a trial, running one filter on it, and scoring that.
#pragma once

#include <atomic>
#include <limits>
#include <mutex>
#include <optional>

#include "runner/config/sweep.hpp"
#include "runner/store/status.hpp"

namespace lpf::runner {

inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

struct Outcome {
  Status status = Status::skipped;  // a run is skipped only when the sweep is being stopped
  std::string message;
  Estimate estimate;  // the fluents, then the queries
  double seconds = no_value;
};

// A model that all trials of a scenario share. The first that needs it loads it.
struct SharedModel {
  std::mutex loading;
  std::optional<Episode> episode;
  Walk walk;
};

struct Trial {
  PlannedTrial planned;  // with only the settings that are still to run
  std::shared_ptr<SharedModel> shared;

  std::optional<Outcome> fault;  // if set, every run ends this way
  std::optional<Episode> episode;
  std::string trace;
  std::string names;  // of the formulas, a line each
  std::vector<Formula> formulas;
  std::size_t fluent_count = 0;
  std::vector<double> truth;  // of the fluents; empty for a recorded trace
  Outcome baseline;

  // "exact", "truth" or "none"
  [[nodiscard]] std::string_view reference() const;
};

struct Scores {
  double kl = no_value;
  double max_error = no_value;
  double query_error = no_value;
  double brier = no_value;
};

// None of these throws: what goes wrong becomes the status of the runs that it affects.
void make_trial(const Sweep& sweep, Trial& trial);
void compute_baseline(const Sweep& sweep, Trial& trial, const std::atomic<bool>& stop);
Outcome run_setting(const Sweep& sweep, const Trial& trial, std::size_t setting,
                    const std::atomic<bool>& stop);

// Each holds the fluents and then the queries. `exact` or `truth` is empty where it is not known.
Scores score(std::span<const double> estimate, std::span<const double> exact, std::span<const double> truth,
             std::size_t fluent_count);

}  // namespace lpf::runner
