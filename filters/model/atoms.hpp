// The ground atoms that an episode has met. An atom is *possible* once the prior or some action may
// have made it true; all others are false, and grounding leaves them out.
#pragma once

#include <vector>

#include "filters/logic/formula.hpp"
#include "filters/model/relation.hpp"

namespace lpf {

class Atoms {
 public:
  explicit Atoms(std::size_t predicates) : possible_(predicates), possible_atoms_(predicates) {}

  Atom intern(const Fact& fact) {
    const Atom atom = numbers_.insert(hash_of(fact.arguments, mix(0, fact.predicate)), facts_.size(),
                                      [&](Atom known) { return facts_[known] == fact; });
    if (atom == facts_.size()) facts_.push_back(fact);
    return atom;
  }

  void reserve(std::size_t more) {
    numbers_.reserve(facts_.size() + more);
    facts_.reserve(facts_.size() + more);
  }

  // An atom for bookkeeping, which belongs to no predicate.
  Atom add_hidden() {
    facts_.push_back({hidden, {}});
    return facts_.size() - 1;
  }

  // Returns whether that is news.
  bool allow(Atom atom) {
    const Fact& fact = facts_[atom];
    if (is_hidden(atom) || !possible_[fact.predicate].add(fact.arguments)) return false;
    possible_atoms_[fact.predicate].push_back(atom);
    return true;
  }

  [[nodiscard]] const Relation& possible(std::uint32_t predicate) const { return possible_[predicate]; }
  // In the order of the rows of possible().
  [[nodiscard]] const std::vector<Atom>& possible_atoms(std::uint32_t predicate) const {
    return possible_atoms_[predicate];
  }
  [[nodiscard]] bool is_hidden(Atom atom) const { return facts_[atom].predicate == hidden; }
  [[nodiscard]] const Fact& fact(Atom atom) const { return facts_[atom]; }
  [[nodiscard]] std::size_t size() const { return facts_.size(); }

 private:
  static constexpr std::uint32_t hidden = UINT32_MAX;
  HashIndex numbers_;
  std::vector<Fact> facts_;
  std::vector<Relation> possible_;
  std::vector<std::vector<Atom>> possible_atoms_;
};

}  // namespace lpf
