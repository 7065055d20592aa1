// One distribution over sets of changes, fitted to cases in which some changes could not be seen.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace lpf::learning {

using ChangeSet = std::uint64_t;  // a bit for each change of a group

struct Sighting {
  ChangeSet made = 0;
  ChangeSet not_made = 0;

  auto operator<=>(const Sighting&) const = default;
  [[nodiscard]] bool allows(ChangeSet outcome) const {
    return (made & ~outcome) == 0 && (not_made & outcome) == 0;
  }
};

struct Mixture {
  std::vector<ChangeSet> outcomes;
  std::vector<double> chances;
  double score = 0;  // the log likelihood, less `price` for each free parameter
};

// `counts` says how often each sighting occurred.
Mixture fit_mixture(std::span<const Sighting> sightings, std::span<const double> counts, double price);

}  // namespace lpf::learning
