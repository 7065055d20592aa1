// The steps of one trace item. An action has up to three: its effect, the constraints that this may
// have broken, and what its sensors then show.
#pragma once

#include <functional>

#include "filters/model/step_builder.hpp"
#include "filters/model/trace.hpp"

namespace lpf {

// `take` must make each step's atoms possible before it returns. With `outcomes`, the action's choices
// are listed there, each outcome with a new hidden atom that records whether it happened.
void ground_item(Grounder& grounder, const TraceItem& item, const std::function<void(Step)>& take,
                 std::vector<std::vector<Outcome>>* outcomes = nullptr);

}  // namespace lpf
