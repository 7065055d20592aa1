// The one operation on tensors: multiply two, and sum out some latents.
//
// It is a batch of matrix products. Each factor is cut into rows along a few axes that are kept, and a
// row of the result is a sum of products of those rows, which SIMD does at full speed whatever the layout.
#pragma once

#include <absl/functional/function_ref.h>

#include <memory>

#include "filters/logic/limits.hpp"
#include "filters/methods/exact/tensor.hpp"

namespace lpf {

class Contractor {
 public:
  explicit Contractor(const Limits& limits);
  ~Contractor();

  // Asks once about each latent, and may rescale the factors. Throws OverBudget if the result would
  // take over `most_bytes`, or its values be too far apart for doubles.
  Tensor contract(Tensor& left, Tensor& right, absl::FunctionRef<bool(Latent)> kept, double most_bytes);

 private:
  class Plan;

  Limits limits_;
  std::unique_ptr<Plan> plan_;  // kept for its buffers
};

}  // namespace lpf
