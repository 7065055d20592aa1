#include "filters/model/grounder.hpp"

#include <algorithm>

namespace lpf {

void collect_guards(const Condition& condition, bool value, std::vector<Guard>& guards) {
  using Kind = Condition::Kind;
  if (condition.kind == Kind::atom && value) {
    guards.push_back({condition.index, condition.terms});
  } else if (condition.kind == Kind::negation) {
    collect_guards(condition.parts[0], !value, guards);
  } else if (condition.kind == (value ? Kind::conjunction : Kind::disjunction)) {
    for (const Condition& part : condition.parts) collect_guards(part, value, guards);
  }
}

void Grounder::spend() {
  if (++work > max_grounding_work || formulas.size() > max_grounding_work) throw GroundingTooLarge{};
}

const std::vector<Atom>& Grounder::possible_atoms(std::uint32_t predicate) {
  if (!std::ranges::contains(consulted_, predicate)) consulted_.push_back(predicate);
  return atoms.possible_atoms(predicate);
}

const Relation* Grounder::relation(std::uint32_t predicate) {
  if (model.is_static[predicate]) return &model.prior.facts[predicate];
  if (lasting) return nullptr;
  possible_atoms(predicate);
  return &atoms.possible(predicate);
}

Formula Grounder::atom(const Fact& fact) {
  if (model.is_static[fact.predicate])
    return model.prior.facts[fact.predicate].find(fact.arguments) ? always : never;
  if (lasting) return formulas.atom(atoms.intern(fact));
  const auto row = atoms.possible(fact.predicate).find(fact.arguments);
  if (!row) {
    possible_atoms(fact.predicate);
    return never;
  }
  const Atom found = atoms.possible_atoms(fact.predicate)[*row];
  if (state == nullptr) return formulas.atom(found);
  return found < state->size() && (*state)[found] ? always : never;
}

Formula Grounder::condition(const Condition& condition, Binding& binding) {
  using Kind = Condition::Kind;
  spend();
  if (condition.kind == Kind::atom) return atom({condition.index, binding.of(condition.terms)});
  if (condition.kind == Kind::equal)
    return binding[condition.terms[0]] == binding[condition.terms[1]] ? always : never;
  if (condition.kind == Kind::negation) return !this->condition(condition.parts[0], binding);
  absl::InlinedVector<Formula, 8> parts;
  if (condition.kind == Kind::exactly) {
    for (const Condition& part : condition.parts) parts.push_back(this->condition(part, binding));
    const std::size_t count = std::min<std::size_t>(condition.index, parts.size());
    if (std::min(count, parts.size() - count) * parts.size() > max_grounding_work / 4)
      throw GroundingTooLarge{};
    return formulas.exactly(condition.index, parts);
  }
  // A disjunction is the negated conjunction of its negated parts.
  const bool dual = condition.kind == Kind::disjunction || condition.kind == Kind::exists;
  const auto add = [&](const Condition& part) {
    const Formula formula = this->condition(part, binding).negated_if(dual);
    if (formula != always) parts.push_back(formula);
    return formula != never;
  };
  if (condition.kind == Kind::forall || condition.kind == Kind::exists) {
    std::vector<Guard> guards;
    collect_guards(condition.parts[0], dual, guards);
    each(condition.variables, guards, binding, [&] { return add(condition.parts[0]); });
  } else {
    for (const Condition& part : condition.parts) {
      if (!add(part)) break;
    }
  }
  return formulas.all(parts).negated_if(dual);
}

// Returns false if the guard is fully bound and fails.
bool Grounder::narrow(const Guard& guard, const Binding& binding, Match& best) {
  const Fact fact{guard.predicate, binding.of(guard.terms)};
  if (!std::ranges::contains(fact.arguments, Binding::unbound)) return atom(fact) != never;
  const Relation* tuples = relation(guard.predicate);
  if (tuples == nullptr) return true;
  if (tuples->size() < best.count) best = {&guard, tuples, nullptr, tuples->size()};
  for (std::uint32_t position = 0; position < fact.arguments.size(); ++position) {
    if (fact.arguments[position] == Binding::unbound) continue;
    const auto rows = tuples->rows_with(position, fact.arguments[position]);
    if (rows.size() < best.count) best = {&guard, tuples, rows.data(), rows.size()};
  }
  return true;
}

bool Grounder::unify(const Guard& guard, const Tuple& tuple, std::span<const Variable> variables,
                     Binding& binding) const {
  for (std::size_t i = 0; i < tuple.size(); ++i) {
    const Term term = guard.terms[i];
    // Facts may be ill-typed, so a match does not prove the variable's type.
    if (binding[term] == Binding::unbound &&
        model.fits(tuple[i], variables[term.index - variables[0].slot])) {
      binding.set(term.index, tuple[i]);
    }
    if (binding[term] != tuple[i]) return false;
  }
  return true;
}

bool Grounder::each(std::span<const Variable> variables, std::span<const Guard> guards, Binding& binding,
                    absl::FunctionRef<bool()> visit) {
  Match best;
  for (const Guard& guard : guards) {
    if (!narrow(guard, binding, best)) return true;
  }
  absl::InlinedVector<const Variable*, 8> open;
  for (const Variable& variable : variables) {
    if (binding[{true, variable.slot}] == Binding::unbound) open.push_back(&variable);
  }
  if (open.empty()) return visit();
  // One type's members are not copied, since a quantifier may stop at the first of many.
  const bool merge = best.guard == nullptr && open[0]->types.size() > 1;
  const std::vector<Object> merged = merge ? model.candidates(*open[0]) : std::vector<Object>();
  const std::vector<Object>& objects = merge ? merged : model.members[open[0]->types[0]];
  const std::size_t count = best.guard == nullptr ? objects.size() : best.count;
  const std::size_t offset = shuffle == nullptr ? 0 : shuffle->below(count);
  for (std::size_t turn = 0; turn < count; ++turn) {
    spend();
    const std::size_t i = (turn + offset) % count;
    if (best.guard == nullptr) binding.set(open[0]->slot, objects[i]);
    const bool bound =
        best.guard == nullptr ||
        unify(*best.guard, (*best.relation)[best.rows == nullptr ? i : best.rows[i]], variables, binding);
    const bool go_on = !bound || each(variables, guards, binding, visit);
    for (const Variable* variable : open) binding.set(variable->slot, Binding::unbound);
    if (!go_on) return false;
  }
  return true;
}

}  // namespace lpf
