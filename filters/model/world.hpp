// Concrete states: drawing one from the prior, and stepping it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/model/belief.hpp"
#include "filters/model/grounder.hpp"

namespace lpf {

// The value of each choice of a step.
using Picks = std::vector<std::uint32_t>;

Picks draw_picks(const Step& step, Random& random);

// Applies the updates and returns the likelihood of the evidence.
Weight take_step(State& state, const Step& step, const Picks& picks);

// The truth of each output of a circuit over atoms.
std::vector<bool> holds(const State& state, const Circuit& circuit);

// Draws exactly from the prior, however tight its rules are.
class PriorSampler {
 public:
  PriorSampler(const Episode& episode, const Limits& limits);

  // Whether the prior has evidence. If not, stepping through it with independent draws is enough.
  static bool is_needed(const Episode& episode);

  // The choices of each step of the prior.
  [[nodiscard]] std::vector<Picks> draw(Random& random) const;

 private:
  Diagrams diagrams_;
  std::vector<std::vector<Pick>> open_;
  Knowledge knowledge_;
};

State draw_state(const Episode& episode, Random& random);

// A random applicable binding of an action's parameters, for a grounder whose `state` is set.
std::optional<Tuple> random_arguments(Grounder& grounder, const Action& action, Random& random);

}  // namespace lpf
