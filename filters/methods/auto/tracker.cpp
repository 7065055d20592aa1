#include "filters/methods/auto/tracker.hpp"

namespace lpf {
namespace {

constexpr std::size_t least_window = 100'000;  // factors
constexpr std::size_t greatest_window = 2'000'000;

// Ending a window takes time for each living latent, so a wide world gets longer ones.
std::size_t window_size(const Latents& latents) {
  return std::clamp<std::size_t>(10 * std::ranges::count(latents.living(), true), least_window,
                                 greatest_window);
}

}  // namespace

bool fill_window(Network& network, const Episode& episode, std::size_t end, const Limits& limits) {
  std::optional<std::size_t> size;
  while (network.position() < end) {
    if (network.factors.size() >= least_window && network.position() >= episode.prior_size()) {
      if (!size) size = window_size(network.latents);
      if (network.factors.size() >= *size) return true;
    }
    limits.check_time();
    network.extend();
  }
  return false;
}

Tracker::Tracker(const Episode& episode, Plan plan, const Effort& effort, double exact_work,
                 const Limits& limits, Random seeds)
    : episode_(episode),
      plan_(std::move(plan)),
      limits_(limits),
      network_(episode),
      exact_(network_.latents, episode.prior_size(), limits, exact_work) {
  while (sampled_.size() < plan_.sampled_parts)
    sampled_.emplace_back(network_.latents, plan_, effort, limits, Random(seeds.bits()));
}

void Tracker::advance() {
  if (solved_ && network_.position() < episode_.size()) forget_past();
  while (fill_window(network_, episode_, episode_.size(), limits_)) {
    hand_over(network_.factors.size());
    // A history of more than one window is too long to go over again.
    first_asked_ = SIZE_MAX / 2;
    exact_.try_to_forget_past();
    solve({}, {});
    forget_past();
  }
}

void Tracker::forget_past() {
  exact_.forget_past();
  std::vector<bool> in_use;
  exact_.mark_in_use(in_use);
  for (const SampledBelief& part : sampled_) part.mark_in_use(in_use);
  network_.recycle(in_use);
  solved_ = false;
}

std::vector<std::vector<Factor>> Tracker::hand_over(std::size_t first_extra) {
  const auto routes = plan_.route(network_.factors, network_.latents);
  if (!routes) throw Setback{Setback::Cause::parts_met};
  std::vector<std::vector<Factor>> taken(sampled_.size() + 1);
  std::vector<std::vector<Factor>> extra(taken.size());
  for (std::size_t i = 0; i < routes->size(); ++i)
    (i < first_extra ? taken : extra)[(*routes)[i]].push_back(std::move(network_.factors[i]));
  network_.factors.clear();
  for (Factor& factor : taken[Plan::exact_part]) exact_.add(std::move(factor));
  for (std::size_t part = 0; part < sampled_.size(); ++part)
    sampled_[part].take(taken[part + 1], episode_.prior_size());
  return extra;
}

// Of all the parts that fail, the earliest failure is the one to deal with.
Solution Tracker::solve(std::span<const Factor> extra, const std::vector<bool>& wanted) {
  Solution solution = exact_.solve(extra, wanted);
  std::size_t lost_at = SIZE_MAX;
  for (const SampledBelief& part : sampled_) lost_at = std::min(lost_at, part.lost_at().value_or(SIZE_MAX));
  if (solution.total.zero()) {
    const std::size_t impossible = exact_.first_impossible();
    // A part that is beyond elimination might have failed even earlier.
    solution = exact_.solve_before(impossible);
    if (impossible <= lost_at && solution.unsolved.empty()) episode_.refuse(impossible);
  }
  if (!solution.unsolved.empty()) {
    Setback setback{Setback::Cause::too_hard};
    for (const Latent latent : solution.unsolved) {
      if (network_.latents[latent].slot != no_slot) setback.hard.push_back(network_.latents[latent].slot);
    }
    throw std::move(setback);
  }
  if (lost_at != SIZE_MAX) throw Setback{Setback::Cause::particles_lost, {}, lost_at};
  solved_ = true;
  return solution;
}

Estimate Tracker::estimate(std::span<const Formula> formulas) {
  const std::size_t first_extra = network_.factors.size();
  const std::vector<Literal> literals = network_.express(formulas);
  const std::vector<std::vector<Factor>> extra = hand_over(first_extra);

  absl::flat_hash_map<Latent, std::size_t> part_of;
  for (std::size_t part = 0; part < extra.size(); ++part) {
    for (const Factor& factor : extra[part]) part_of[factor.child] = part;
  }
  std::vector<std::vector<std::size_t>> asked(extra.size());
  std::vector<bool> wanted(network_.latents.count());
  for (std::size_t i = 0; i < literals.size(); ++i) {
    const Latent latent = literals[i].latent;
    std::size_t part = Plan::exact_part;
    if (latent != no_latent && !sampled_.empty())
      part = part_of.contains(latent) ? part_of[latent] : plan_.part_of(network_.latents[latent].slot);
    asked[part].push_back(i);
    if (latent != no_latent && part == Plan::exact_part) wanted[latent] = true;
  }

  Solution solution = solve(extra[Plan::exact_part], wanted);
  Estimate estimate{.exact = sampled_.empty(),
                    .log_evidence = solution.total.log(),
                    .probabilities = std::vector<double>(literals.size())};
  if (!estimate.exact) estimate.errors.resize(literals.size());
  for (const std::size_t i : asked[Plan::exact_part]) {
    estimate.probabilities[i] =
        network_.latents.probability(literals[i], solution.marginals[literals[i].latent]);
  }
  if (first_asked_ == 0) first_asked_ = network_.position();
  for (std::size_t part = 1; part < asked.size(); ++part) {
    // Going back only once the trace has doubled keeps the average cost of a step constant.
    if (network_.position() >= 2 * first_asked_ && sampled_[part - 1].wants_rejuvenation())
      throw Setback{Setback::Cause::frozen};
    std::vector<Literal> own;
    for (const std::size_t i : asked[part]) own.push_back(literals[i]);
    const Estimate sampled = sampled_[part - 1].estimate(extra[part], own);
    estimate.log_evidence += sampled.log_evidence;
    for (std::size_t i = 0; i < own.size(); ++i) {
      estimate.probabilities[asked[part][i]] = sampled.probabilities[i];
      estimate.errors[asked[part][i]] = sampled.errors[i];
    }
  }
  return estimate;
}

}  // namespace lpf
