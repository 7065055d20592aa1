// The exact posterior over some part of a network, kept small as the trace grows.
#pragma once

#include <vector>

#include "filters/methods/exact/elimination.hpp"
#include "filters/methods/network/network.hpp"

namespace lpf {

// A stretch of this many factors is eliminated in the best order; past it, time order bounds the memory.
inline constexpr std::size_t max_pending_factors = 400'000;

class ExactBelief {
 public:
  ExactBelief(const Episode& episode, Latents& latents, const Limits& limits, double work)
      : episode_(episode), latents_(latents), limits_(limits), work_(work) {}

  void add(Factor factor) { factors_.push_back(std::move(factor)); }
  [[nodiscard]] std::size_t pending() const { return factors_.size(); }

  // The weight is relative to the prior's. If that is 0, throws the error for the first step at fault.
  // `extra` are factors for queries, which are not kept.
  Solution solve(std::span<const Factor> extra, const std::vector<bool>& wanted);

  // Sums out the past where that is cheap. Only after solve(), which has shown that it is possible.
  void forget_past();

  void mark_in_use(std::vector<bool>& in_use) const;

 private:
  Solution solve_before(std::size_t position);

  const Episode& episode_;
  Latents& latents_;
  Limits limits_;
  double work_;
  std::vector<Table> tables_;
  std::vector<Factor> factors_;
  std::optional<Weight> prior_weight_;
};

std::vector<bool> latents_of(std::span<const Literal> literals, const Latents& latents);

// `marginal` is that of the literal's latent.
double probability_of(Literal literal, std::span<const double> marginal, const Latents& latents);

}  // namespace lpf
