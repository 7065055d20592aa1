#include "filters/methods/auto/sampled_belief.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <cmath>
#include <numeric>

#include "filters/methods/auto/gibbs.hpp"
#include "filters/methods/auto/topics.hpp"
#include "filters/methods/sampling.hpp"

namespace lpf {
namespace {

// The share of the populations that count, by their weights.
double evenness(std::span<const double> shares) {
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  return sum * sum / std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0) /
         static_cast<double>(shares.size());
}

constexpr double least_evenness = 0.5;

}  // namespace

double Effort::exact_work() const {
  return 500 * particles;
}

// A short trace gets a fixed amount of work, and a long one a fixed amount for each step.
double Effort::affordable(double cost, double steps, double bytes) const {
  const double work = 8000 * particles * std::max(1.0, steps / 1000);
  return std::clamp(std::min(work / std::max(cost, 1.0), 1000 * particles / std::max(bytes, 1.0)),
                    particles / 1000, 4 * particles);
}

std::size_t Effort::sweeps(double cost) const {
  return static_cast<std::size_t>(
      std::min(std::max(particles / 80, 130.0), 1200 * particles / std::max(cost, 1.0)));
}

SampledBelief::SampledBelief(Latents& latents, const Plan& plan, const Effort& effort, const Limits& limits,
                             Random seeds)
    : latents_(&latents), plan_(&plan), effort_(&effort), limits_(limits), seeds_(seeds) {
  const double count = std::clamp(8 * std::floor(std::sqrt(effort.particles / default_particles)), 8.0, 64.0);
  while (static_cast<double>(populations_.size()) < count) populations_.emplace_back(Random(seeds_.bits()));
}

// How many particles there can be in all, with a program still to run.
double SampledBelief::affordable(const Program& program) const {
  const double bytes = std::max(bytes_, program.bytes);
  const double particles = effort_->affordable(cost_ + program.cost, static_cast<double>(steps_), bytes);
  limits_.check_memory(particles * bytes);
  return particles;
}

std::size_t SampledBelief::each(double particles) const {
  return std::max<std::size_t>(static_cast<std::size_t>(particles) / populations_.size(), 4);
}

void SampledBelief::run(std::span<const Factor> factors, const std::vector<bool>& living) {
  const Program program = shape_.compile(factors, living, *latents_, *plan_);
  if (!factors.empty()) steps_ = factors.back().position;
  particles_ = affordable(program);
  cost_ += program.cost;
  bytes_ = std::max(bytes_, program.bytes);
  tbb::parallel_for(std::size_t{0}, populations_.size(),
                    [&](std::size_t i) { populations_[i].run(program, each(particles_), limits_); });
}

void SampledBelief::weigh_prior(std::span<const Factor> factors) {
  const Solution solution = eliminate(*latents_, {}, factors, {}, effort_->exact_work(), limits_);
  prior_weight_ = solution.total;
  if (solution.unsolved.empty()) return;
  SampledBelief prior(*latents_, *plan_, *effort_, limits_, Random(seeds_.bits()));
  prior.run(factors, std::vector<bool>(latents_->count()));
  prior_weight_ = prior.evidence();
  prior_lost_at_ = prior.lost_at();
}

void SampledBelief::take(std::span<const Factor> factors, std::size_t prior_size) {
  const bool whole_history = !prior_weight_;
  if (whole_history)
    weigh_prior({factors.begin(), std::ranges::lower_bound(factors, prior_size, {}, &Factor::position)});
  run(factors, latents_->living());
  if (whole_history && !lost_at()) rejuvenate(factors);
}

// Particles cannot change their past, so unknowns that never change freeze. Each population is
// replaced by the draws of a Markov chain of its own, which keeps the populations independent.
void SampledBelief::rejuvenate(std::span<const Factor> factors) {
  std::vector<bool> needed = latents_->living();
  const std::optional<Strands> strands = Strands::find(relevant_factors(factors, needed), *latents_);
  can_rejuvenate_ = strands && effort_->sweeps(strands->cost) >= 100;
  if (!wants_rejuvenation()) return;
  const std::optional<TermTables> tables =
      TermTables::make(*strands, *latents_, 500 * effort_->particles, limits_);
  can_rejuvenate_ = tables.has_value();
  if (!tables) return;
  std::vector<Latent> held;
  for (const auto& entry : shape_.homes) held.push_back(entry.first);
  const Weight mean = evidence();
  const std::uint64_t seed = seeds_.bits();
  tbb::parallel_for(std::size_t{0}, populations_.size(), [&](std::size_t i) {
    const auto states = sample_histories(*strands, *tables, *latents_, held, effort_->sweeps(strands->cost),
                                         Random(seed, i), limits_);
    if (!states.empty()) populations_[i].restart(shape_, states, mean);
  });
}

Weight SampledBelief::evidence() const {
  Weight sum;
  for (const Population& population : populations_) sum += population.evidence();
  return sum / Weight(static_cast<double>(populations_.size()));
}

std::vector<double> SampledBelief::shares(double power) const {
  const double mean = evidence().log();
  std::vector<double> found;
  found.reserve(populations_.size());
  for (const Population& population : populations_) {
    found.push_back(population.evidence().zero() ? 0
                                                 : std::exp(power * (population.evidence().log() - mean)));
  }
  return found;
}

std::optional<std::size_t> SampledBelief::lost_at() const {
  if (prior_lost_at_ || !evidence().zero()) return prior_lost_at_;
  return std::ranges::max_element(populations_, {}, &Population::lost_at)->lost_at();
}

bool SampledBelief::wants_rejuvenation() const {
  return can_rejuvenate_ && evenness(shares(1)) < least_evenness;
}

void SampledBelief::mark_in_use(std::vector<bool>& in_use) const {
  for (const auto& entry : shape_.homes) in_use[entry.first] = true;
  for (const auto& entry : shape_.waiting) in_use[entry.first] = true;
}

Estimate SampledBelief::estimate(std::span<const Factor> extra, std::span<const Literal> literals) const {
  std::vector<Latent> wanted;
  for (const Literal& literal : literals) wanted.push_back(literal.latent);
  std::ranges::sort(wanted);
  wanted.erase(std::ranges::unique(wanted).begin(), wanted.end());
  Marginals untouched;
  std::erase_if(wanted, [&](Latent latent) {
    const auto waiting = shape_.waiting.find(latent);
    if (waiting == shape_.waiting.end()) return false;
    untouched[latent].resize((*latents_)[latent].size);
    for (const auto& [value, weight] : waiting->second.kernel->entries) untouched[latent][value] = weight;
    return true;
  });
  const std::vector<Topic> topics = find_topics(shape_, extra, wanted, *latents_, *plan_);
  // Over a long trace the populations' weights drift apart even where their beliefs agree. Flattening
  // the weights until half the populations count keeps an estimate of the error, and vanishes with more
  // particles.
  std::vector<double> weights = shares(1);
  for (int round = 1; round < 60 && evenness(weights) < least_evenness; ++round)
    weights = shares(std::pow(0.8, round));
  std::vector<Tally> tallies(populations_.size());
  tbb::parallel_for(std::size_t{0}, populations_.size(), [&](std::size_t i) {
    if (weights[i] == 0) return;
    Marginals marginals;
    for (const Topic& topic : topics) {
      Population part = populations_[i].part(topic.fields, topic.clusters);
      part.run(topic.program, each(affordable(topic.program)), limits_);
      marginals.merge(part.marginals(topic.shape, topic.wanted, *latents_));
    }
    tallies[i].weight = weights[i];
    for (const Literal& literal : literals) {
      const auto found = marginals.find(literal.latent);
      tallies[i].sums.push_back(
          weights[i] * latents_->probability(
                           literal, found != marginals.end() ? found->second : untouched.at(literal.latent)));
    }
  });
  Estimate estimate = summarise(tallies, particles_);
  estimate.log_evidence = (evidence() / *prior_weight_).log();
  return estimate;
}

}  // namespace lpf
