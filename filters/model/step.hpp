// The one form in which every method sees a model: a ground, probabilistic change of state.
// Actions, observations and the prior itself all become steps.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "filters/logic/formula.hpp"

namespace lpf {

// A random variable that is drawn afresh, independently of all else, each time its step is taken.
struct Choice {
  std::vector<double> chances;  // sum to 1
  Formula guard = always;       // where the draw has any effect
};

// Multiplies the weight of a world by `if_true` or `if_false`.
struct Evidence {
  Formula formula;
  double if_true = 1;
  double if_false = 0;
};

// A successor-state axiom: the atom's new value, in terms of the old state and the choices.
struct Update {
  Atom atom;
  Formula value;
};

// Choices are drawn, evidence is weighed on the old state, and then all updates happen at once.
struct Step {
  std::vector<Choice> choices;
  std::vector<Evidence> evidence;
  std::vector<Update> updates;
};

}  // namespace lpf
