// A weight for every setting of some latents. Where few settings are impossible, this is many times
// faster than a Table, for an entry is found by arithmetic and is a plain double.
#pragma once

#include <algorithm>
#include <memory>

#include "filters/methods/exact/table.hpp"

namespace lpf {

struct Tensor {
  struct Axis {
    Latent latent;
    std::uint32_t size;
  };
  using Axes = absl::InlinedVector<Axis, 6>;

  Axes axes;  // the first varies fastest
  std::size_t size = 1;
  std::shared_ptr<double[]> values;
  Weight scale{1};  // of all values
  // Positive values lie between these powers of two, by which underflow is foreseen.
  int low = 0;
  int high = 0;

  Tensor() = default;
  explicit Tensor(Axes axes);  // its values are not set
  static Tensor zeros(Axes axes);
  static Tensor one();

  [[nodiscard]] bool has(Latent latent) const { return std::ranges::contains(axes, latent, &Axis::latent); }
  [[nodiscard]] double bytes() const { return 8 * static_cast<double>(size); }
  // Makes the bounds tight.
  void measure();
  // Rescales, to put 1 midway between the least and the greatest value.
  void centre();
};

}  // namespace lpf
