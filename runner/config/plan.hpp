// Which runs a sweep consists of, and in what order. A result file carries its plan, so that missing
// runs can be named without the config or the models.
//
// A scenario is a model with a trace length or a recorded trace; a trial is one trace of it; a setting
// is a method with its options; a run is one setting on one trial.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/config/hash.hpp"
#include "runner/config/json.hpp"

namespace lpf::runner {

inline constexpr std::uint64_t max_runs = 100'000'000;

// One value of each of several axes. The id depends on nothing else in the config.
struct Point {
  Json labels = Json::Kind::object;
  std::uint64_t id = 0;
};

struct PlannedTrial {
  std::size_t scenario = 0;
  std::uint64_t number = 0;
  std::uint64_t id = 0;
  std::vector<std::size_t> settings;
};

struct Plan {
  // Each of its settings on each trial of each of its scenarios. Blocks may overlap.
  struct Block {
    std::vector<std::size_t> scenarios;
    std::vector<std::size_t> settings;
    std::uint64_t trials = 1;
  };

  std::vector<Point> scenarios;
  std::vector<Point> settings;
  std::vector<Block> blocks;

  [[nodiscard]] std::uint64_t run_id(const PlannedTrial& trial, std::size_t setting) const {
    return combine(trial.id, settings[setting].id);
  }
};

// Yields each trial once, scenario by scenario, holding only the current one.
class TrialCursor {
 public:
  explicit TrialCursor(const Plan& plan);
  std::optional<PlannedTrial> next();

 private:
  void gather_settings();

  const Plan& plan_;
  std::vector<std::vector<std::size_t>> blocks_of_;  // by scenario
  PlannedTrial trial_;
  std::uint64_t settings_hold_until_ = 0;  // the trial number at which a block next runs out
};

struct PlanSize {
  std::uint64_t trials = 0;
  std::uint64_t runs = 0;
};
PlanSize size_of(const Plan& plan);

// "family=safe steps=10"
std::string describe(const Json& labels);

Json to_json(const Plan& plan);
Plan plan_from_json(const Json& json);

}  // namespace lpf::runner
