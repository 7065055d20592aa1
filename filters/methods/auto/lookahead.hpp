// How well each value of a latent suits the evidence still to come, by loopy belief propagation
// (as in Lindsten, Helske and Vihola, 2018). It only steers which particles are kept, and their
// weights make up for it, so a poor guess costs accuracy but brings no bias.
#pragma once

#include <span>
#include <vector>

#include "filters/methods/network/kernel.hpp"

namespace lpf {

// By value, with a largest entry of 1; empty if all values suit about equally.
using Outlook = std::vector<float>;

// As it stands just after one factor.
struct FactorOutlook {
  std::vector<Outlook> parents;
  Outlook child;
};

std::vector<FactorOutlook> look_ahead(std::span<const Factor* const> factors, const Latents& latents);

}  // namespace lpf
