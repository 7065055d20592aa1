#include "filters/methods/exact/exact_belief.hpp"

#include <numeric>

namespace lpf {

Solution ExactBelief::solve_before(std::size_t position) {
  const auto end = std::ranges::lower_bound(factors_, position, {}, &Factor::position);
  return eliminate(latents_, tables_, {factors_.begin(), end}, {}, work_, limits_);
}

Solution ExactBelief::solve(std::span<const Factor> extra, const std::vector<bool>& wanted) {
  if (!prior_weight_) {
    Solution prior = solve_before(episode_.prior_size());
    if (prior.total.zero()) episode_.refuse(0);
    if (!prior.unsolved.empty()) return prior;
    prior_weight_ = prior.total;
  }
  factors_.insert(factors_.end(), extra.begin(), extra.end());
  Solution solution = eliminate(latents_, tables_, factors_, wanted, work_, limits_);
  factors_.resize(factors_.size() - extra.size());
  if (solution.total.zero()) {
    std::size_t possible = std::max<std::size_t>(factors_.front().position, episode_.prior_size());
    std::size_t impossible = factors_.back().position + 1;
    while (impossible - possible > 1) {
      const std::size_t middle = std::midpoint(possible, impossible);
      (solve_before(middle).total.zero() ? impossible : possible) = middle;
    }
    episode_.refuse(possible);
  }
  solution.total /= *prior_weight_;
  return solution;
}

void ExactBelief::forget_past() {
  if (factors_.empty()) return;
  tables_ = condense(latents_, tables_, factors_, std::min(work_ / 64, 0x1p23), limits_);
  factors_.clear();
}

void ExactBelief::mark_in_use(std::vector<bool>& in_use) const {
  in_use.resize(latents_.count());
  for (const Table& table : tables_) {
    for (const Latent latent : table.scope) in_use[latent] = true;
  }
  for (const Factor& factor : factors_) {
    for (const Latent latent : factor.parents) in_use[latent] = true;
    if (factor.child != no_latent) in_use[factor.child] = true;
  }
}

std::vector<bool> latents_of(std::span<const Literal> literals, const Latents& latents) {
  std::vector<bool> marked(latents.count());
  for (const Literal& literal : literals) {
    if (!literal.constant()) marked[literal.latent] = true;
  }
  return marked;
}

double probability_of(Literal literal, std::span<const double> marginal, const Latents& latents) {
  if (literal.constant()) return literal.negated ? 1 : 0;
  const Values values = latents.sets[literal.set];
  double inside = 0;
  for (const std::uint32_t value : values) inside += marginal[value];
  if (inside < 0.5) return literal.negated ? 1 - inside : inside;
  // Summing the smaller side keeps the digits of a rare event, and makes a sure one exactly 1.
  double outside = 0;
  for (std::uint32_t value = 0; value < marginal.size(); ++value) {
    outside += std::ranges::binary_search(values, value) ? 0 : marginal[value];
  }
  return literal.negated ? outside : 1 - outside;
}

}  // namespace lpf
