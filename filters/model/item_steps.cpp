#include "filters/model/item_steps.hpp"

#include <algorithm>

namespace lpf {
namespace {

struct Alternative {
  std::uint32_t action;
  Tuple arguments;
  Formula allowed;
  Formula taken;
};

bool does_nothing(const Effect& effect) {
  return effect.kind == Effect::Kind::all && effect.parts.empty();
}

// Bindings of the unknowns whose precondition cannot hold are never listed; their chance goes missing.
void list_alternatives(Grounder& grounder, const TraceItem::Call& call,
                       std::vector<Alternative>& alternatives, std::vector<double>& chances) {
  const Action& action = grounder.model.domain->actions[call.action];
  Binding binding;
  for (std::uint32_t slot = 0; slot < call.arguments.size(); ++slot)
    binding.set(slot, Binding()[call.arguments[slot]]);
  double chance = call.chance;
  for (const std::vector<Object>& objects : call.candidates) chance /= static_cast<double>(objects.size());
  std::vector<Guard> guards;
  if (!call.unknowns.empty()) collect_guards(action.precondition, true, guards);
  grounder.each(action.parameters, guards, binding, [&] {
    const Tuple arguments(binding.objects().begin(), binding.objects().begin() + call.arguments.size());
    Binding unknowns;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Term term = call.arguments[i];
      if (unknowns[term] == Binding::unbound &&
          std::ranges::binary_search(call.candidates[term.index], arguments[i])) {
        unknowns.set(term.index, arguments[i]);
      }
      if (unknowns[term] != arguments[i]) return true;
    }
    if (const Formula allowed = grounder.condition(action.precondition, binding); allowed != never) {
      alternatives.push_back({call.action, arguments, allowed, never});
      chances.push_back(chance);
    }
    return true;
  });
}

Formula record(Grounder& grounder, StepBuilder& step, Formula formula) {
  if (formula.constant()) return formula;
  const Atom atom = grounder.atoms.add_hidden();
  step.remove(atom, always);
  step.add(atom, formula);
  return grounder.formulas.atom(atom);
}

Step effect_step(Grounder& grounder, const TraceItem& item, std::vector<Alternative>& alternatives,
                 std::vector<std::vector<Outcome>>* outcomes) {
  const Domain& domain = *grounder.model.domain;
  std::vector<double> chances;
  for (const TraceItem::Call& call : item.calls) list_alternatives(grounder, call, alternatives, chances);
  StepBuilder step(grounder, outcomes);
  const std::vector<Formula> picks = step.choose(chances);
  step.require(!picks.back());
  const bool ambiguous = item.calls.size() > 1 || !item.calls[0].unknowns.empty();
  if (outcomes != nullptr && ambiguous) outcomes->emplace_back();
  for (std::size_t i = 0; i < alternatives.size(); ++i) {
    Alternative& alternative = alternatives[i];
    const Action& action = domain.actions[alternative.action];
    step.require(grounder.formulas.either(!picks[i], alternative.allowed));
    step.apply(action, action.effect, alternative.arguments, picks[i]);
    if (!does_nothing(action.observation)) alternative.taken = record(grounder, step, picks[i]);
    if (outcomes == nullptr || !ambiguous) continue;
    outcomes->front().push_back(
        {grounder.model.write(domain.action_names[alternative.action], alternative.arguments), picks[i]});
  }
  for (std::size_t choice = 0; outcomes != nullptr && choice < outcomes->size(); ++choice) {
    for (Outcome& outcome : (*outcomes)[choice]) outcome.happened = record(grounder, step, outcome.happened);
  }
  return step.finish();
}

// The constraints held before, so only the parts that mention a changed atom can fail.
Step constraint_step(Grounder& grounder, const std::vector<Update>& updates) {
  StepBuilder all(grounder);
  Binding none;
  for (const Condition& constraint : grounder.model.constraints)
    all.require(grounder.condition(constraint, none));
  Step step = all.finish();
  const Circuit& circuit = step.circuit;
  std::vector<bool> changed(circuit.gates.size());
  for (std::size_t i = 1; i < changed.size(); ++i) {
    const Formulas::Node& gate = circuit.gates[i];
    changed[i] = gate.kind == Formulas::Kind::atom
                     ? std::ranges::binary_search(updates, gate.first, {}, &Update::atom)
                     : std::ranges::any_of(circuit.inputs(gate),
                                           [&](Formula wire) -> bool { return changed[wire.node()]; });
  }
  Step needed;
  for (std::size_t i = 0; i < step.evidence.size(); ++i) {
    if (changed[circuit.outputs[i].node()]) needed.evidence.push_back(step.evidence[i]);
  }
  needed.compile(grounder.formulas);
  return needed;
}

Step sensor_step(Grounder& grounder, const std::vector<Alternative>& alternatives) {
  const Domain& domain = *grounder.model.domain;
  StepBuilder step(grounder);
  for (std::uint32_t predicate = 0; predicate < domain.predicates.size(); ++predicate) {
    if (!domain.predicates[predicate].observation) continue;
    for (const Atom atom : grounder.possible_atoms(predicate)) step.remove(atom, always);
  }
  for (const Alternative& alternative : alternatives) {
    const Action& action = domain.actions[alternative.action];
    step.apply(action, action.observation, alternative.arguments, alternative.taken);
  }
  return step.finish();
}

}  // namespace

void ground_item(Grounder& grounder, const TraceItem& item, const std::function<void(Step)>& take,
                 std::vector<std::vector<Outcome>>* outcomes) {
  if (item.calls.empty()) {
    StepBuilder step(grounder);
    Binding none;
    step.weigh(grounder.condition(item.observed, none), item.if_true, item.if_false);
    return take(step.finish());
  }
  std::vector<Alternative> alternatives;
  Step effect = effect_step(grounder, item, alternatives, outcomes);
  const std::vector<Update> updates = effect.updates;
  take(std::move(effect));
  if (!grounder.model.constraints.empty()) take(constraint_step(grounder, updates));
  if (std::ranges::any_of(grounder.model.domain->predicates, &Predicate::observation))
    take(sensor_step(grounder, alternatives));
}

}  // namespace lpf
