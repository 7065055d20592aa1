// The changes that an action was seen to make, with its arguments turned into variables.
#pragma once

#include <span>
#include <vector>

#include "filters/model/learning/patterns.hpp"

namespace lpf::learning {

// Objects that are not among the action's arguments become further variables, numbered after the
// parameters, unless they are the domain's constants or always the same.
struct Change {
  Literal literal;
  std::set<Tuple> fillers;      // the values that the further variables took
  std::vector<Instance> steps;  // that made the change
  bool several = false;         // whether any step made it for several fillers

  [[nodiscard]] std::size_t further_variables() const { return fillers.begin()->size(); }
};

std::vector<Change> find_changes(const Experience& experience, std::span<const Instance> executions);

// The literal with each further variable replaced.
Literal substitute(Literal literal, std::size_t parameters, std::span<const Argument> values);

}  // namespace lpf::learning
