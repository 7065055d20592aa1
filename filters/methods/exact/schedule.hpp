// The joins that an order of elimination leads to, and an estimate of their cost.
#pragma once

#include <vector>

#include "filters/methods/exact/orders.hpp"

namespace lpf {

struct Schedule {
  // Inputs number the graph's pieces first and then the results of the joins.
  struct Join {
    absl::InlinedVector<std::uint32_t, 6> inputs;  // none if it was fused into a later join
    Scope kept;                                    // in the graph's numbers
    double product_rows = 0;                       // estimates
    double result_rows = 0;
  };

  std::vector<Join> joins;
  std::vector<std::uint32_t> left;  // what no join takes
  // With tables and with tensors, in the time that it takes to handle a row of a table.
  double sparse_cost = 0;
  double dense_cost = 0;
  double largest_tensor = 0;

  // A product and its two factors are held at once.
  [[nodiscard]] bool tensors_fit(std::size_t bytes) const {
    return 24 * largest_tensor < static_cast<double>(bytes);
  }
};

// Latents that the order leaves out stay. So do those whose join would have over `max_rows` rows.
// Planning stops, with an infinite cost, after `effort` steps.
Schedule make_schedule(const Graph& graph, const Order& order, double max_rows, double effort);

}  // namespace lpf
