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
};

// With unlimited work it solves every part or throws Exhausted. It may add helper latents.
Solution eliminate(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                   const std::vector<bool>& wanted, double work, const Limits& limits);

// Tables with the same weight for every setting of the living latents, and with those dead ones summed
// out for which that is cheap.
std::vector<Table> condense(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                            double max_rows, const Limits& limits);

}  // namespace lpf
