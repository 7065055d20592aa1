// Some formulas copied out of their store as a numbered list of gates, ready to be evaluated many
// times over: on truth values, on vectors of particles or on other formulas.
#pragma once

#include <span>
#include <vector>

#include "filters/logic/formula.hpp"

namespace lpf {

// A wire is a Formula whose node() is a position in `gates`. Gate 0 is the constant false.
struct Circuit {
  std::vector<Formulas::Node> gates;
  std::vector<Formula> wires;
  std::vector<Formula> outputs;

  Circuit() = default;
  Circuit(const Formulas& formulas, std::span<const Formula> roots);

  [[nodiscard]] std::span<const Formula> inputs(const Formulas::Node& conjunction) const {
    return {wires.data() + conjunction.first, conjunction.second};
  }

  // The truth of every output, given `leaf(gate)` for atoms and outcomes.
  template <typename Leaf>
  [[nodiscard]] std::vector<bool> evaluate(const Leaf& leaf) const {
    std::vector<char> values(gates.size());
    const auto holds = [&](Formula wire) { return (values[wire.node()] != 0) != wire.negated(); };
    for (std::size_t i = 1; i < gates.size(); ++i) {
      bool value = true;
      if (gates[i].kind != Formulas::Kind::conjunction) {
        value = leaf(gates[i]);
      } else {
        for (const Formula wire : inputs(gates[i])) value = value && holds(wire);
      }
      values[i] = value ? 1 : 0;
    }
    std::vector<bool> results;
    results.reserve(outputs.size());
    for (const Formula wire : outputs) results.push_back(holds(wire));
    return results;
  }
};

}  // namespace lpf
