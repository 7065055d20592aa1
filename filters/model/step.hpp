// The one form in which every method sees a model: a ground, probabilistic change of state.
// Actions, observations and the prior itself all become steps.
#pragma once

#include <cstdint>
#include <vector>

#include "filters/logic/circuit.hpp"

namespace lpf {

// A random variable that is drawn afresh, independently of all else, each time its step is taken.
struct Choice {
  std::vector<double> chances;  // sum to 1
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

// The step changes the rider just as it does the carrier if the guard holds, and otherwise not at all.
struct Ride {
  Atom rider;
  Atom guard;
  Atom carrier;
};

// Choices are drawn, evidence is weighed on the old state, and then all updates happen at once.
struct Step {
  std::vector<Choice> choices;
  std::vector<Evidence> evidence;
  std::vector<Update> updates;  // by atom
  std::vector<Ride> rides;
  bool one_variable = false;  // the updates are the states of one node of a Bayes net
  Circuit circuit;            // its outputs are the formulas of the evidence and then of the updates

  void compile(const Formulas& formulas) {
    std::vector<Formula> roots;
    roots.reserve(evidence.size() + updates.size());
    for (const Evidence& item : evidence) roots.push_back(item.formula);
    for (const Update& update : updates) roots.push_back(update.value);
    circuit = Circuit(formulas, roots);
  }
};

}  // namespace lpf
