#include "filters/methods/exact/exact_belief.hpp"

#include <numeric>

#include "filters/methods/exact/condense.hpp"

namespace lpf {
namespace {

constexpr double max_rows = 0x1p23;
constexpr double least_share = 1.0 / 8;  // of the work, for one item of a stream

}  // namespace

Solution ExactBelief::solve_before(std::size_t position) {
  const auto end = std::ranges::lower_bound(factors_, position, {}, &Factor::position);
  return eliminate(latents_, tables_, {factors_.begin(), end}, {}, work_, limits_);
}

Solution ExactBelief::weigh_prior() {
  if (prior_weight_) return {*prior_weight_};
  Solution prior = solve_before(prior_size_);
  if (prior.possible()) prior_weight_ = prior.total;
  return prior;
}

Solution ExactBelief::solve(std::span<const Factor> extra, const std::vector<bool>& wanted) {
  if (Solution prior = weigh_prior(); !prior_weight_) return prior;
  factors_.insert(factors_.end(), extra.begin(), extra.end());
  // A stream asks after every item, and an item gets less work than a whole trace.
  const double share =
      tables_.empty() ? 1 : std::clamp(static_cast<double>(factors_.size()) / 5000, least_share, 1.0);
  Solution solution = eliminate(latents_, tables_, factors_, wanted, share * work_, limits_);
  factors_.erase(factors_.end() - std::ssize(extra), factors_.end());
  solution.total /= *prior_weight_;
  return solution;
}

std::size_t ExactBelief::first_impossible() {
  std::size_t possible = factors_.front().position;
  for (std::size_t impossible = factors_.back().position + 1; impossible - possible > 1;) {
    const std::size_t middle = std::midpoint(possible, impossible);
    (solve_before(middle).total.zero() ? impossible : possible) = middle;
  }
  return possible;
}

void ExactBelief::forget_past() {
  if (factors_.empty()) return;
  auto tables =
      condense(latents_, tables_, factors_, std::min(work_ / 256, max_rows), unlimited_work, limits_);
  if (!tables) return limits_.check_memory(unlimited_work);
  tables_ = std::move(*tables);
  factors_.clear();
}

void ExactBelief::try_to_forget_past() {
  if (!weigh_prior().possible()) return;
  auto tables = condense(latents_, tables_, factors_, max_rows, sure_work(work_, factors_), limits_);
  if (!tables || !eliminate(latents_, *tables, {}, {}, least_share * work_, limits_).possible()) return;
  tables_ = std::move(*tables);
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

}  // namespace lpf
