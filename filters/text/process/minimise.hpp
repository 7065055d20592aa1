// Fits weights by limited-memory BFGS under a Gaussian prior.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace lpf::text {

// Returns the loss at the weights, and adds its gradient to the second argument.
using Loss = std::function<double(std::span<const double>, std::span<double>)>;

// Minimises loss + stiffness / 2 * |weights|^2.
std::vector<double> minimise(const Loss& loss, std::size_t size, double stiffness);

}  // namespace lpf::text
