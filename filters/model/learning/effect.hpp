// An action's effect, from the changes that followed its executions.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "filters/model/learning/patterns.hpp"

namespace lpf::learning {

struct EffectPart {
  std::string text;       // PPDDL
  std::size_t cases = 0;  // in which it could have been seen
};

// The parts apply together. The scope gains the constants that the effect turns out to name.
std::vector<EffectPart> learn_effect(const Experience& experience, Scope& scope,
                                     std::span<const Instance> executions);

}  // namespace lpf::learning
