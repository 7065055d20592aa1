#include "filters/methods/sampling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "filters/logic/errors.hpp"

namespace lpf {

void Tally::add(const Tally& other) {
  weight += other.weight;
  sums.resize(std::max(sums.size(), other.sums.size()));
  for (std::size_t i = 0; i < other.sums.size(); ++i) sums[i] += other.sums[i];
}

Estimate summarise(std::span<const Tally> groups, double particles) {
  Tally all;
  for (const Tally& group : groups) all.add(group);
  double concentration = 0;  // 1 over the effective number of groups
  for (const Tally& group : groups)
    concentration += (group.weight / all.weight) * (group.weight / all.weight);
  // Few groups also know their own spread badly, as in Student's t; a lone one knows nothing of it.
  const double widening = (1 + 3 * concentration) / std::max(1 - concentration, 1e-6);
  const double blindness = std::pow(concentration, 8);
  Estimate estimate;
  estimate.probabilities.reserve(all.sums.size());
  estimate.errors.reserve(all.sums.size());
  for (std::size_t i = 0; i < all.sums.size(); ++i) {
    const double mean = std::clamp(all.sums[i] / all.weight, 0.0, 1.0);
    double spread = 0;
    for (const Tally& group : groups) {
      const double gap = group.weight > 0 ? (group.sums[i] - group.weight * mean) / all.weight : 0;
      spread += gap * gap;
    }
    const double variance =
        spread * widening + blindness * std::max(mean * (1 - mean), 0.01) + 1 / (particles * particles);
    estimate.probabilities.push_back(mean);
    estimate.errors.push_back(std::min(std::sqrt(variance), 0.5));
  }
  return estimate;
}

Broods::Broods(std::span<const Weight> totals, Weight mean, std::size_t particles, double offset)
    : reached_{offset}, particles_(particles) {
  for (const Weight total : totals) reached_.push_back(reached_.back() + (total / mean).value());
}

// The last group of any weight makes up for rounding.
std::size_t Broods::first_child(std::size_t group) const {
  return reached_[group] == reached_.back() ? particles_
                                            : std::min(static_cast<std::size_t>(reached_[group]), particles_);
}

std::size_t particle_count(const FilterOptions& options, std::size_t standard) {
  if (options.particles > max_particles) {
    throw InputError(fmt::format("{} particles are past the limit of {}", options.particles, max_particles));
  }
  return options.particles == 0 ? standard : options.particles;
}

void collapse(const Episode& episode, std::size_t position, std::size_t particles) {
  throw Exhausted(
      Resource::particles,
      episode.at(position,
                 fmt::format("all {} particles were lost here; use more, or the method auto", particles)));
}

}  // namespace lpf
