// Rejuvenation: one Markov chain over whole histories. It redraws each strand exactly given the rest,
// and then all the unknowns that never change. The evidence is faded in over the first sweeps, so that
// no early guess is locked in.
#pragma once

#include <span>
#include <vector>

#include "filters/logic/random.hpp"
#include "filters/methods/auto/term_tables.hpp"

namespace lpf {

// The values of the `wanted` latents after each of the later sweeps; none if the evidence is impossible.
std::vector<Values> sample_histories(const Strands& strands, const TermTables& tables, const Latents& latents,
                                     std::span<const Latent> wanted, std::size_t sweeps, Random random,
                                     const Limits& limits);

}  // namespace lpf
