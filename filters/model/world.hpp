// Concrete states: drawing one from the prior, and stepping it.
#pragma once

#include <optional>
#include <vector>

#include "filters/logic/weight.hpp"
#include "filters/model/episode.hpp"
#include "filters/model/grounder.hpp"

namespace lpf {

// The value of each choice of a step.
using Picks = std::vector<std::uint32_t>;

Picks draw_picks(const Step& step, Random& random);

// Applies the updates and returns the likelihood of the evidence.
Weight take_step(State& state, const Step& step, const Picks& picks);

// The truth of each output of a circuit over atoms.
std::vector<bool> holds(const State& state, const Circuit& circuit);

State draw_state(const Episode& episode, Random& random);

// A random applicable binding of an action's parameters, for a grounder whose `state` is set.
std::optional<Tuple> random_arguments(Grounder& grounder, const Action& action, Random& random);

}  // namespace lpf
