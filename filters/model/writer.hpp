// Conditions as PDDL text.
#pragma once

#include <string>

#include "filters/model/grounder.hpp"

namespace lpf {

// Bound variables are written as their objects.
std::string write_condition(const Model& model, const Condition& condition, const Binding& binding);

}  // namespace lpf
