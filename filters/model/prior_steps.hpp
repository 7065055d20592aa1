// The prior as steps from the state in which nothing holds: independent draws, then the Bayes net
// node by node. The rules, factors and constraints that weigh the result are a last step.
#pragma once

#include <functional>

#include "filters/model/grounder.hpp"
#include "filters/model/step.hpp"

namespace lpf {

// `take` must make each step's atoms possible before it returns.
void ground_prior(Grounder& grounder, const std::function<void(Step)>& take);

}  // namespace lpf
