// A value for every latent of a history, and what each term of the posterior makes of it.
#pragma once

#include <span>
#include <vector>

#include "filters/logic/random.hpp"
#include "filters/methods/auto/strands.hpp"

namespace lpf {

class History {
 public:
  explicit History(const Strands& layout)
      : values(layout.source.size()), layout_(layout), is_summed_(layout.is_noise) {}

  std::vector<std::uint32_t> values;  // by latent

  // The distribution of a latent, given its parents' values.
  [[nodiscard]] std::span<const Kernel::Entry> entries(Latent latent) const;
  double weight(const Factor& term);

  // The values of some latents, in ascending order. Noise among them is drawn given all else.
  Values read(std::span<const Latent> wanted, Random& random);

 private:
  const Strands& layout_;
  std::vector<bool> is_summed_;
  std::vector<std::size_t> offsets_;
  std::vector<double> chances_;
  std::vector<double> worth_;
};

}  // namespace lpf
