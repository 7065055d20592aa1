// What to eliminate together, in which order, and on tables or tensors.
#pragma once

#include <memory>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/methods/exact/schedule.hpp"

namespace lpf {

// One elimination, and the best ways found to do it.
struct Job {
  Graph graph;
  std::vector<std::shared_ptr<const Schedule>> sparse;  // cheapest first
  std::shared_ptr<const Schedule> dense;                // null if none fits the memory

  [[nodiscard]] double cost() const;
};

struct Jobs {
  Job whole;
  std::vector<Job> parts;  // each finds the weight and some marginals; empty unless that looks cheaper
};

// Searching stops once it would cost more than it could save, or too large a share of `work`.
Jobs plan_jobs(Graph graph, double work, const Limits& limits);

}  // namespace lpf
