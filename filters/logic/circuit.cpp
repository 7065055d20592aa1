#include "filters/logic/circuit.hpp"

#include <algorithm>

namespace lpf {

Circuit::Circuit(const Formulas& formulas, std::span<const Formula> roots) {
  const std::vector<Formula> cone = formulas.cone(roots);
  const auto wire = [&](Formula formula) {
    if (formula.constant()) return formula;
    const auto position = std::ranges::lower_bound(cone, Formula{formula.node() << 1}) - cone.begin();
    return Formula{static_cast<std::uint32_t>(position + 1) << 1}.negated_if(formula.negated());
  };
  gates.reserve(cone.size() + 1);
  wires.reserve(cone.size());
  gates.push_back(formulas.node(never));
  for (const Formula formula : cone) {
    gates.push_back(formulas.node(formula));
    if (gates.back().kind != Formulas::Kind::conjunction) continue;
    gates.back().first = wires.size();
    for (const Formula part : formulas.parts(formula)) wires.push_back(wire(part));
  }
  outputs.reserve(roots.size());
  for (const Formula root : roots) outputs.push_back(wire(root));
}

}  // namespace lpf
