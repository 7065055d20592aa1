// A whole history laid out for Gibbs sampling.
//
// A strand is the run of latents of one slot through time, such as a robot's path, or a single
// unknown that never changes; it is redrawn whole. Sensor noise, a latent that only one piece of
// evidence reads, is summed out instead, since it would pin the strands to their present values.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "filters/methods/network/kernel.hpp"

namespace lpf {

struct Strands {
  static constexpr std::uint32_t none = UINT32_MAX;

  // One factor of the posterior: evidence with its noise, or the kernel of a strand's latent.
  struct Term {
    const Factor* factor;
    std::uint32_t ruler = none;  // the one strand that can make it 0
  };

  std::vector<Term> terms;
  std::vector<std::vector<Latent>> strands;
  std::vector<const Factor*> source;                 // by latent
  std::vector<bool> is_noise;                        // by latent
  std::vector<std::vector<std::uint32_t>> terms_of;  // by latent, its own kernel first
  double cost = 0;                                   // of a sweep, in terms evaluated

  // Nothing unless every zero depends on one strand alone. Only then can a chain reach every history.
  static std::optional<Strands> find(std::span<const Factor* const> factors, const Latents& latents);
};

}  // namespace lpf
