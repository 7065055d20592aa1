// An action's precondition, from the states in which it was executed.
#pragma once

#include <span>
#include <vector>

#include "filters/model/learning/patterns.hpp"

namespace lpf::learning {

// Traces hold no failed attempts, so this errs on the strict side: every atom over the parameters that
// always held, and as many other unbroken literals as it takes to rule out what was never done.
std::vector<Literal> learn_precondition(const Experience& experience, const Scope& scope,
                                        std::span<const Instance> executions);

}  // namespace lpf::learning
