// Rejuvenation: one Markov chain over whole histories, which redraws each strand exactly given the
// others. The evidence is faded in over the first sweeps, so that no early guess is locked in.
#pragma once

#include <span>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/logic/random.hpp"
#include "filters/methods/auto/strands.hpp"

namespace lpf {

// The values of the `wanted` latents after each of the later sweeps; none if the evidence is impossible.
std::vector<Values> sample_histories(const Strands& strands, const Latents& latents,
                                     std::span<const Latent> wanted, std::size_t sweeps, Random random,
                                     const Limits& limits);

}  // namespace lpf
