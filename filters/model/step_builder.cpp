#include "filters/model/step_builder.hpp"

#include <algorithm>
#include <numeric>

#include "filters/model/formula_reader.hpp"
#include "filters/model/rides.hpp"

namespace lpf {
namespace {

// Adds the atoms without which the effect changes nothing.
void collect_guards(const Effect& effect, std::vector<Guard>& guards) {
  if (effect.kind == Effect::Kind::remove) guards.push_back({effect.index, effect.terms});
  if (effect.kind == Effect::Kind::when) collect_guards(effect.condition, true, guards);
  if (effect.kind != Effect::Kind::forall && effect.parts.size() == 1)
    collect_guards(effect.parts[0], guards);
}

}  // namespace

std::vector<Formula> StepBuilder::choose(std::vector<double> chances) {
  const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
  const bool whole = sum >= 1 - sum_tolerance;
  chances.push_back(whole ? 0 : 1 - sum);
  const bool certain = std::ranges::count_if(chances, [](double chance) { return chance > 0; }) == 1;
  std::vector<Formula> picks;
  picks.reserve(chances.size());
  Choice choice;
  choice.chances.reserve(chances.size());
  for (const double chance : chances) {
    if (chance == 0 || certain) {
      picks.push_back(chance == 0 ? never : always);
      continue;
    }
    picks.push_back(grounder_.formulas.outcome(step_.choices.size(), choice.chances.size()));
    choice.chances.push_back(whole ? chance / sum : chance);
  }
  if (!certain) step_.choices.push_back(std::move(choice));
  return picks;
}

void StepBuilder::require(Formula formula) {
  for (const Formula part : grounder_.formulas.conjuncts(formula)) step_.evidence.push_back({part});
}

void StepBuilder::weigh(Formula formula, double if_true, double if_false) {
  if (if_true > 0 && if_false > 0) return step_.evidence.push_back({formula, if_true, if_false});
  require(formula.negated_if(if_true == 0));
  if (if_true + if_false != 1) step_.evidence.push_back({always, if_true + if_false});
}

void StepBuilder::apply(const Action& action, const Effect& effect, const Tuple& arguments, Formula guard) {
  Binding binding(arguments);
  for (const Variable& parameter : action.parameters) scope_.push_back(&parameter);
  apply(effect, binding, guard);
  scope_.resize(scope_.size() - action.parameters.size());
}

void StepBuilder::apply(const Effect& effect, Binding& binding, Formula guard) {
  if (guard == never) return;
  grounder_.spend();
  Formulas& formulas = grounder_.formulas;
  switch (effect.kind) {
    case Effect::Kind::add:
      return add(grounder_.atoms.intern({effect.index, binding.of(effect.terms)}), guard);
    case Effect::Kind::remove:
      if (const Formula atom = grounder_.atom({effect.index, binding.of(effect.terms)}); atom != never) {
        remove(formulas.node(atom).first, guard);
      }
      return;
    case Effect::Kind::all:
      for (const Effect& part : effect.parts) apply(part, binding, guard);
      return;
    case Effect::Kind::when:
      return apply(effect.parts[0], binding,
                   formulas.both(guard, grounder_.condition(effect.condition, binding)));
    case Effect::Kind::forall:
      for (const Variable& variable : effect.variables) scope_.push_back(&variable);
      apply_for_all(effect.variables, effect.parts[0], binding, guard);
      return scope_.resize(scope_.size() - effect.variables.size());
    case Effect::Kind::choice:
      return apply_choice(effect, binding, guard);
    case Effect::Kind::call: {
      const Action& action = grounder_.model.domain->actions[effect.index];
      Binding arguments(binding.of(effect.terms));
      const Formula allowed = grounder_.condition(action.precondition, arguments);
      return apply(action, action.effect, binding.of(effect.terms), formulas.both(guard, allowed));
    }
  }
}

// The parts of an `and` are joined one by one, since each has guards of its own.
void StepBuilder::apply_for_all(std::span<const Variable> variables, const Effect& body, Binding& binding,
                                Formula guard) {
  if (body.kind == Effect::Kind::all) {
    for (const Effect& part : body.parts) apply_for_all(variables, part, binding, guard);
    return;
  }
  std::vector<Guard> guards;
  collect_guards(body, guards);
  if (guards.empty()) {
    // Every binding will be met, so a hopeless number of them can be refused at once.
    double bindings = 1;
    for (const Variable& variable : variables) bindings *= grounder_.model.members[variable.types[0]].size();
    if (bindings > max_grounding_work) throw GroundingTooLarge{};
  }
  grounder_.each(variables, guards, binding, [&] {
    apply(body, binding, guard);
    return true;
  });
}

void StepBuilder::apply_choice(const Effect& effect, Binding& binding, Formula guard) {
  const std::size_t choices_before = step_.choices.size();
  const std::size_t writes_before = writes_.size();
  const std::vector<Formula> picks = choose(effect.chances);
  Formulas& formulas = grounder_.formulas;
  if (outcomes_ != nullptr) {
    std::vector<Outcome>& outcomes = outcomes_->emplace_back();
    for (std::size_t i = 0; i < effect.parts.size(); ++i) {
      outcomes.push_back({with_objects(effect.labels[i], binding), formulas.both(guard, picks[i])});
    }
  }
  for (std::size_t i = 0; i < effect.parts.size(); ++i)
    apply(effect.parts[i], binding, formulas.both(guard, picks[i]));
  if (writes_.size() == writes_before && outcomes_ == nullptr) step_.choices.resize(choices_before);
}

std::string StepBuilder::with_objects(const std::string& label, const Binding& binding) const {
  std::string text;
  for (std::size_t from = 0; from < label.size();) {
    const std::size_t to = std::max(from + 1, std::min(label.find_first_of(" ()", from), label.size()));
    std::string_view word = std::string_view(label).substr(from, to - from);
    const auto variable = std::ranges::find(scope_.rbegin(), scope_.rend(), word, &Variable::name);
    const Object object = variable == scope_.rend() ? Binding::unbound : binding[{true, (*variable)->slot}];
    text += object == Binding::unbound ? word : grounder_.model.vocabulary.object_names[object];
    from = to;
  }
  return text;
}

Step StepBuilder::finish(bool from_nothing) {
  Formulas& formulas = grounder_.formulas;
  if (!std::ranges::is_sorted(writes_, {}, &Write::atom)) std::ranges::sort(writes_, {}, &Write::atom);
  std::array<absl::InlinedVector<Formula, 8>, 2> guards;
  absl::InlinedVector<Change, 8> changes;
  step_.updates.reserve(writes_.size());
  for (std::size_t i = 0; i < writes_.size(); ++i) {
    const Atom atom = writes_[i].atom;
    guards[writes_[i].value ? 1 : 0].push_back(writes_[i].guard);
    if (i + 1 < writes_.size() && writes_[i + 1].atom == atom) continue;
    Formula old = never;
    if (!from_nothing)
      old =
          grounder_.atoms.is_hidden(atom) ? formulas.atom(atom) : grounder_.atom(grounder_.atoms.fact(atom));
    const Formula added = formulas.any(guards[1]);
    const Formula deleted = formulas.any(guards[0]);
    for (auto& list : guards) list.clear();
    const Formula value = formulas.either(added, formulas.both(old, !deleted));
    if (value == old) continue;
    step_.updates.push_back({atom, value});
    if (!from_nothing) changes.push_back({atom, {deleted, added}});
  }
  step_.rides = find_rides(changes, grounder_.atoms, formulas);
  step_.compile(formulas);
  return std::move(step_);
}

}  // namespace lpf
