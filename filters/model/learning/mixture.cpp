#include "filters/model/learning/mixture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace lpf::learning {
namespace {

// Expectation maximisation, since a sighting may fit several outcomes.
Mixture weigh(std::vector<ChangeSet> outcomes, std::span<const Sighting> sightings,
              std::span<const double> counts, double price) {
  constexpr int most_rounds = 200;
  constexpr double settled = 1e-4;
  constexpr double impossible = -std::numeric_limits<double>::infinity();
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  std::vector<double> chances(outcomes.size(), 1.0 / static_cast<double>(outcomes.size()));
  double likelihood = impossible;
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<double> shares(outcomes.size());
    const double before = likelihood;
    likelihood = 0;
    for (std::size_t s = 0; s < sightings.size(); ++s) {
      if (counts[s] == 0) continue;
      double mass = 0;
      for (std::size_t o = 0; o < outcomes.size(); ++o) {
        if (sightings[s].allows(outcomes[o])) mass += chances[o];
      }
      if (mass == 0) return {{}, {}, impossible};
      likelihood += counts[s] * std::log(mass);
      for (std::size_t o = 0; o < outcomes.size(); ++o) {
        if (sightings[s].allows(outcomes[o])) shares[o] += counts[s] * (chances[o] / mass);
      }
    }
    for (std::size_t o = 0; o < outcomes.size(); ++o) chances[o] = shares[o] / total;
    if (likelihood - before < settled) break;
  }
  const double score = likelihood - price * static_cast<double>(outcomes.size() - 1);
  return {std::move(outcomes), std::move(chances), score};
}

}  // namespace

Mixture fit_mixture(std::span<const Sighting> sightings, std::span<const double> counts, double price) {
  std::vector<ChangeSet> seen;
  for (std::size_t s = 0; s < sightings.size(); ++s) {
    if (counts[s] > 0) seen.push_back(sightings[s].made);
  }
  if (seen.empty()) return {};
  std::ranges::sort(seen, {}, [](ChangeSet set) { return std::pair(std::popcount(set), set); });
  seen.erase(std::unique(seen.begin(), seen.end()), seen.end());

  // A small set is often just the visible part of a larger one, so try doing without each.
  Mixture best = weigh(seen, sightings, counts, price);
  for (const ChangeSet doubtful : seen) {
    std::vector<ChangeSet> rest = best.outcomes;
    std::erase(rest, doubtful);
    if (rest.empty()) break;
    Mixture smaller = weigh(std::move(rest), sightings, counts, price);
    if (smaller.score > best.score) best = std::move(smaller);
  }
  return best;
}

}  // namespace lpf::learning
