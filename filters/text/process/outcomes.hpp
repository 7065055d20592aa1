// What a sentence can do to an entity, and the learned weights that give each outcome its chance.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "filters/model/source.hpp"
#include "filters/text/process/cues.hpp"

namespace lpf::text {

enum Phase : std::uint8_t { unmade, present, gone };

struct Outcome {
  std::string_view action;  // of process.pddl, whose preconditions and effects `from` and `to` mirror
  Change change;
  Phase from;
  Phase to;
};

// At the start only `wait` and `stay` can be, and they stand for being absent and present.
inline constexpr std::array<Outcome, 7> outcomes = {{{"wait", Change::none, unmade, unmade},
                                                     {"stay", Change::none, present, present},
                                                     {"create", Change::create, unmade, present},
                                                     {"move", Change::move, present, present},
                                                     {"destroy", Change::destroy, present, gone},
                                                     {"rest", Change::none, gone, gone},
                                                     {"recreate", Change::create, gone, present}}};
inline constexpr std::size_t starting_outcomes = 2;

using PerOutcome = std::array<double, outcomes.size()>;

struct OutcomeWeights {
  absl::flat_hash_map<std::string, PerOutcome> changes;
  absl::flat_hash_map<std::string, double> places;

  // Before the preconditions have their say.
  [[nodiscard]] PerOutcome chances(const Cues& cues, bool start) const;
  // The likeliest locations first; they sum to 1.
  [[nodiscard]] std::vector<std::pair<std::string, double>> locations(
      const std::vector<Candidate>& candidates) const;
};

// Turns scores into chances, and returns the log of what it divided by.
double normalise(std::span<double> scores);

// Rows of "change", a cue and a weight for each outcome, or of "place", a cue and one weight.
OutcomeWeights read_weights(const Source& source);
std::string write_weights(const OutcomeWeights& weights);

}  // namespace lpf::text
