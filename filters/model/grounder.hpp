// Grounds first-order conditions. A quantifier is expanded by a join against the facts and possible
// atoms that its body needs, so it meets only the objects that matter.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "filters/logic/random.hpp"
#include "filters/model/atoms.hpp"
#include "filters/model/model.hpp"

namespace lpf {

inline constexpr std::size_t max_grounding_work = 20'000'000;  // bindings and atoms for one item

// Thrown past max_grounding_work; the caller knows which item to blame.
struct GroundingTooLarge {};

// The object in each variable's slot.
class Binding {
 public:
  static constexpr Object unbound = UINT32_MAX;

  Binding() = default;
  explicit Binding(Tuple arguments) : objects_(std::move(arguments)) {}

  Object operator[](Term term) const {
    if (!term.variable) return term.index;
    return term.index < objects_.size() ? objects_[term.index] : unbound;
  }
  [[nodiscard]] Tuple of(std::span<const Term> terms) const {
    Tuple tuple;
    for (const Term term : terms) tuple.push_back((*this)[term]);
    return tuple;
  }
  [[nodiscard]] const Tuple& objects() const { return objects_; }
  void set(std::uint32_t slot, Object object) {
    if (slot >= objects_.size()) objects_.resize(slot + 1, unbound);
    objects_[slot] = object;
  }

 private:
  Tuple objects_;
};

// An atom that has to hold for a binding to matter.
struct Guard {
  std::uint32_t predicate;
  std::span<const Term> terms;
};

// Adds the atoms without which the condition cannot have this value.
void collect_guards(const Condition& condition, bool value, std::vector<Guard>& guards);

// A concrete state: the value of each atom. Those past its end are false.
using State = std::vector<bool>;

class Grounder {
 public:
  Grounder(const Model& model, Atoms& atoms, Formulas& formulas)
      : model(model), atoms(atoms), formulas(formulas) {}

  const Model& model;
  Atoms& atoms;
  Formulas& formulas;

  bool lasting = false;          // keep atoms that are not possible yet, for later steps may make them so
  const State* state = nullptr;  // if set, atoms become their values there
  Random* shuffle = nullptr;     // if set, bindings come in a random rotation
  std::size_t work = 0;          // spent so far

  Formula condition(const Condition& condition, Binding& binding);
  Formula atom(const Fact& fact);

  // Binds the variables in every way that the guards allow, until `visit` returns false.
  bool each(std::span<const Variable> variables, std::span<const Guard> guards, Binding& binding,
            absl::FunctionRef<bool()> visit);

  const std::vector<Atom>& possible_atoms(std::uint32_t predicate);

  // The predicates whose possible atoms were relied on. The result is stale once they have more.
  [[nodiscard]] const std::vector<std::uint32_t>& consulted() const { return consulted_; }

  void spend();

 private:
  // The smallest list of rows that can match a guard.
  struct Match {
    const Guard* guard = nullptr;
    const Relation* relation = nullptr;
    const std::uint32_t* rows = nullptr;  // null for all rows
    std::size_t count = SIZE_MAX;
  };

  const Relation* relation(std::uint32_t predicate);
  bool narrow(const Guard& guard, const Binding& binding, Match& best);
  bool unify(const Guard& guard, const Tuple& tuple, std::span<const Variable> variables,
             Binding& binding) const;

  std::vector<std::uint32_t> consulted_;
};

}  // namespace lpf
