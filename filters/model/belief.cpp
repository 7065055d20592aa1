#include "filters/model/belief.hpp"

#include <algorithm>
#include <ranges>

namespace lpf {
namespace {

// Stands for a gate that is no constant and has not been worked out yet.
constexpr Diagram pending = UINT32_MAX;

}  // namespace

void Belief::keep_in(Diagrams& diagrams) const {
  for (const Diagram diagram : state) diagrams.keep(diagram);
  diagrams.keep(knowledge);
}

Regressor::Value Regressor::value(Formula wire) const {
  const Value found = values_[wire.node()];
  const bool negated = found.negated != wire.negated();
  return found.diagram < 2 ? Value{found.diagram ^ (negated ? 1 : 0)} : Value{found.diagram, negated};
}

Diagram Regressor::plain(Formula wire) {
  const Value found = value(wire);
  return found.negated ? reasoner.select(found.diagram, 0, 1) : found.diagram;
}

Regressor::Value Regressor::conjoin(std::span<const Formula> wires) {
  Diagram all_true = 1;
  Diagram any_false = 0;
  // Later parts tend to test later latents, and a diagram is cheapest to extend at the top.
  for (const Formula wire : std::views::reverse(wires)) {
    const Value part = value(wire);
    if (part.negated) {
      any_false = reasoner.select(part.diagram, 1, any_false);
    } else {
      all_true = reasoner.select(part.diagram, all_true, 0);
    }
  }
  return all_true == 1 ? Value{any_false, true} : Value{reasoner.select(any_false, 0, all_true)};
}

// Constants are propagated first, so that no work goes into the branches of outcomes not taken.
void Regressor::regress(const Belief& belief, const Circuit& circuit, std::size_t outputs,
                        std::span<const Pick> picks) {
  const std::size_t size = circuit.gates.size();
  if (values_.size() < size) values_.resize(size);
  bool any_pending = false;
  for (std::size_t i = 1; i < size; ++i) {
    const Formulas::Node& gate = circuit.gates[i];
    Value result{1};
    if (gate.kind == Formulas::Kind::atom) {
      result.diagram = gate.first < belief.state.size() ? belief.state[gate.first] : 0;
    } else if (gate.kind == Formulas::Kind::outcome) {
      const Pick& pick = picks[gate.first];
      result.diagram =
          pick.open ? reasoner.outcome(*pick.open, gate.second) : Diagram{pick.value == gate.second};
    } else {
      for (const Formula wire : circuit.inputs(gate)) {
        const Value part = value(wire);
        if (part.diagram == 1) continue;
        result = part.diagram == 0 || result.diagram == 1 ? part : Value{pending};
        if (part.diagram == 0) break;
      }
      any_pending = any_pending || result.diagram == pending;
    }
    values_[i] = result;
  }
  if (!any_pending) return;
  needed_.assign(size, 0);
  for (std::size_t i = 0; i < outputs; ++i) needed_[circuit.outputs[i].node()] = 1;
  for (std::size_t i = size; i-- > 1;) {
    if (values_[i].diagram != pending) needed_[i] = 0;
    if (needed_[i] == 0) continue;
    for (const Formula wire : circuit.inputs(circuit.gates[i])) needed_[wire.node()] = 1;
  }
  for (std::size_t i = 1; i < size; ++i) {
    if (needed_[i] != 0) values_[i] = conjoin(circuit.inputs(circuit.gates[i]));
  }
}

Weight Regressor::weigh(Belief& belief, const Step& step) {
  Weight total(1);
  for (std::size_t i = 0; i < step.evidence.size() && !total.zero(); ++i) {
    const Evidence& evidence = step.evidence[i];
    const Formula wire = step.circuit.outputs[i];
    const Value formula = value(wire);
    total *= formula.negated
                 ? reasoner.weigh(belief.knowledge, formula.diagram, evidence.if_false, evidence.if_true)
                 : reasoner.weigh(belief.knowledge, formula.diagram, evidence.if_true, evidence.if_false);
    // An atom that was seen is known, and a constant is cheaper than its formula.
    const Formulas::Node& gate = step.circuit.gates[wire.node()];
    if (evidence.if_false == 0 && gate.kind == Formulas::Kind::atom && formula.diagram > 1) {
      belief.state[gate.first] = wire.negated() ? 0 : 1;
    }
  }
  return total;
}

Weight Regressor::take(Belief& belief, const Step& step, std::span<const Pick> picks) {
  regress(belief, step.circuit, step.circuit.outputs.size(), picks);
  const Weight total = weigh(belief, step);
  for (std::size_t i = 0; i < step.updates.size(); ++i) {
    const Atom atom = step.updates[i].atom;
    if (atom >= belief.state.size()) belief.state.resize(atom + 1);
    belief.state[atom] = plain(step.circuit.outputs[step.evidence.size() + i]);
  }
  return total;
}

void Regressor::probabilities(const Belief& belief, const Circuit& circuit, std::span<double> results) {
  regress(belief, circuit, results.size(), {});
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = reasoner.probability(belief.knowledge, plain(circuit.outputs[i])).value();
  }
}

void with_room(Diagrams& diagrams, Regressor& regressor, const Limits& limits, absl::FunctionRef<void()> work,
               absl::FunctionRef<void()> keep) {
  for (bool again = false;; again = true) {
    limits.check_time();
    try {
      return work();
    } catch (const TableFull&) {
      keep();
      diagrams.collect(again, limits);
      regressor.reasoner.restart();
    }
  }
}

}  // namespace lpf
