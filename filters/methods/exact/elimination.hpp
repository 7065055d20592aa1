// Variable elimination: the total weight of some factors and the marginals of chosen latents, in one
// pass up and one pass down.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <limits>
#include <span>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/methods/exact/table.hpp"
#include "filters/methods/network/kernel.hpp"

namespace lpf {

inline constexpr double unlimited_work = std::numeric_limits<double>::infinity();

using Marginals = absl::flat_hash_map<Latent, std::vector<double>>;

struct Solution {
  Weight total{1};  // of the independent parts that were solved; if 0, nothing else is set
  Marginals marginals;
  std::vector<Latent> unsolved;  // the latents of the parts that were too much work

  [[nodiscard]] bool possible() const { return !total.zero() && unsolved.empty(); }
};

// With unlimited work it solves every part or throws Exhausted. It may add helper latents.
Solution eliminate(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                   const std::vector<bool>& wanted, double work, const Limits& limits);

// What may be spent on factors when the cost is known beforehand, so that none is wasted. Like the budget of
// the particles that it saves, it grows with the steps.
double sure_work(double work, std::span<const Factor> factors);

}  // namespace lpf
