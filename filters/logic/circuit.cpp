#include "filters/logic/circuit.hpp"

#include <algorithm>

#include "filters/logic/hash.hpp"

namespace lpf {

// Gates are numbered as they are found, and then again by their age, which is an order of evaluation.
Circuit::Circuit(const Formulas& formulas, std::span<const Formula> roots) {
  std::vector<std::uint64_t> found;  // the node, and then its first number
  found.reserve(roots.size() + 32);
  found.push_back(0);
  const auto node_of = [&](std::size_t i) {
    return Formula{static_cast<std::uint32_t>(found[i] >> 32) << 1};
  };
  HashIndex index;
  index.reserve(roots.size() + 8);
  const auto reach = [&](Formula formula) {
    if (formula.constant()) return formula;
    const std::uint32_t number = index.insert(formula.node(), found.size(), [&](std::uint32_t known) {
      return node_of(known).node() == formula.node();
    });
    if (number == found.size()) found.push_back(pack(formula.node(), number));
    return Formula{number << 1}.negated_if(formula.negated());
  };
  outputs.resize(roots.size());
  std::ranges::transform(roots, outputs.begin(), reach);
  std::vector<std::uint32_t> starts;  // of each gate's wires; later, its final number
  starts.reserve(found.capacity());
  while (starts.size() < found.size()) {
    const Formula formula = node_of(starts.size());
    starts.push_back(wires.size());
    if (formulas.node(formula).kind != Formulas::Kind::conjunction) continue;
    for (const Formula part : formulas.parts(formula)) wires.push_back(reach(part));
  }
  if (!std::ranges::is_sorted(found)) std::ranges::sort(found);
  gates.reserve(found.size());
  for (std::uint32_t gate = 0; gate < found.size(); ++gate) {
    const std::uint32_t start = std::exchange(starts[found[gate] & UINT32_MAX], gate);
    gates.push_back(formulas.node(node_of(gate)));
    if (gates.back().kind == Formulas::Kind::conjunction) gates.back().first = start;
  }
  for (std::vector<Formula>* list : {&wires, &outputs}) {
    for (Formula& wire : *list) wire = Formula{starts[wire.node()] << 1}.negated_if(wire.negated());
  }
}

}  // namespace lpf
