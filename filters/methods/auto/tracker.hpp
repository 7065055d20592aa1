// One pass over an episode under one plan: it unrolls the network a window at a time and hands each
// factor to the exact belief or to a sampled one. With no sampled parts this is the method `exact`.
#pragma once

#include <vector>

#include "filters/methods/auto/sampled_belief.hpp"
#include "filters/methods/exact/exact_belief.hpp"
#include "filters/methods/network/network.hpp"

namespace lpf {

// Thrown when the plan has failed. The tracker is of no more use, and a new one must go back to the start.
struct Setback {
  enum class Cause { too_hard, parts_met, particles_lost, frozen };
  Cause cause;
  std::vector<Slot> hard;    // too_hard: what elimination could not do
  std::size_t position = 0;  // particles_lost: all steps before this one are known to be possible
};

// Unrolls steps until the network holds a window's worth of factors, and says whether it does.
// Within a window the order of elimination is free and particles can look ahead; across windows, memory is
// flat.
bool fill_window(Network& network, const Episode& episode, std::size_t end, const Limits& limits);

class Tracker {
 public:
  Tracker(const Episode& episode, Plan plan, const Effort& effort, double exact_work, const Limits& limits,
          Random seeds);

  void advance();
  Estimate estimate(std::span<const Formula> formulas);

 private:
  // Returns the factors for queries, which are those from `first_extra` on, by part.
  std::vector<std::vector<Factor>> hand_over(std::size_t first_extra);
  Solution solve(std::span<const Factor> extra, const std::vector<bool>& wanted);
  void forget_past();

  const Episode& episode_;
  Plan plan_;
  Limits limits_;
  Network network_;
  ExactBelief exact_;
  std::vector<SampledBelief> sampled_;
  bool solved_ = false;
  std::size_t first_asked_ = 0;  // the position of the first estimate
};

}  // namespace lpf
