// The exact posterior over some part of a network, kept small as the trace grows.
#pragma once

#include <optional>
#include <vector>

#include "filters/methods/exact/elimination.hpp"

namespace lpf {

class ExactBelief {
 public:
  ExactBelief(Latents& latents, std::size_t prior_size, const Limits& limits, double work)
      : latents_(latents), prior_size_(prior_size), limits_(limits), work_(work) {}

  void add(Factor factor) { factors_.push_back(std::move(factor)); }

  // The weight is relative to the prior's. `extra` are factors for queries, which are not kept.
  Solution solve(std::span<const Factor> extra, const std::vector<bool>& wanted);

  // The weight of the steps before a position, not relative to the prior's.
  Solution solve_before(std::size_t position);

  // After solve() has found the weight 0: the position of the step at fault.
  std::size_t first_impossible();

  // Sums out the past where that is cheap. Only after solve() has shown that it is possible.
  void forget_past();
  // Does so at once if the result shows it to be possible, which spares solve() a pass over the same factors.
  void try_to_forget_past();

  void mark_in_use(std::vector<bool>& in_use) const;

 private:
  Solution weigh_prior();

  Latents& latents_;
  std::size_t prior_size_;
  Limits limits_;
  double work_;
  std::vector<Table> tables_;
  std::vector<Factor> factors_;
  std::optional<Weight> prior_weight_;
};

}  // namespace lpf
