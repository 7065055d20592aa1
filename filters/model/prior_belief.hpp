// The prior as a belief over latents, and exact draws from it.
#pragma once

#include "filters/model/belief.hpp"
#include "filters/model/grounder.hpp"

namespace lpf {

// Throws InputError if no state satisfies the prior.
Belief prior_belief(const Episode& episode, Diagrams& diagrams, const Limits& limits);

// Draws states from the prior, however tight its rules are.
class PriorSampler {
 public:
  PriorSampler(const Episode& episode, const Limits& limits)
      : belief_(prior_belief(episode, diagrams_, limits)) {}

  // Whether the prior has evidence. If not, stepping through it with independent draws is enough.
  static bool is_needed(const Episode& episode) {
    return !episode.step(episode.prior_size() - 1).evidence.empty();
  }

  [[nodiscard]] State draw(Random& random) const;

 private:
  Diagrams diagrams_;
  Belief belief_;
};

}  // namespace lpf
