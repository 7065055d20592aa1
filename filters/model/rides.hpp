// Finds the atoms that a step carries along, as a move does the place of an item in the briefcase.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "filters/model/atoms.hpp"
#include "filters/model/step.hpp"

namespace lpf {

// The conditions under which a step deletes and adds an atom.
struct Change {
  Atom atom;
  std::array<Formula, 2> guards;  // by new value
};

// The changes must be in the order of their atoms.
std::vector<Ride> find_rides(std::span<const Change> changes, const Atoms& atoms, const Formulas& formulas);

}  // namespace lpf
