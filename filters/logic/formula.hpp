// Ground formulas over atoms and the outcomes of random choices. They are hash-consed: building the
// same formula twice gives the same handle, so equal parts are stored and worked on once.
//
//   Formulas formulas;
//   Formula opens = formulas.both(formulas.atom(right), formulas.outcome(/*choice=*/0, /*value=*/0));
//   Formula open_after = formulas.either(formulas.atom(open), opens);
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "filters/logic/hash_index.hpp"

namespace lpf {

using Atom = std::uint32_t;

// A node of a Formulas store, with negation in the lowest bit.
struct Formula {
  std::uint32_t code = 0;

  [[nodiscard]] constexpr std::uint32_t node() const { return code >> 1; }
  [[nodiscard]] constexpr bool negated() const { return (code & 1) != 0; }
  [[nodiscard]] constexpr bool constant() const { return code < 2; }
  [[nodiscard]] constexpr Formula negated_if(bool flip) const { return {code ^ (flip ? 1U : 0U)}; }
  constexpr Formula operator!() const { return {code ^ 1}; }
  constexpr auto operator<=>(const Formula&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Formula formula) {
    return Hash::combine(std::move(hash), formula.code);
  }
};

inline constexpr Formula never{0};
inline constexpr Formula always{1};

class Formulas {
 public:
  enum class Kind : std::uint8_t { constant, atom, outcome, conjunction };

  // Parts are always older than their node, so ascending node order is an evaluation order.
  struct Node {
    Kind kind;
    std::uint32_t first;   // the atom, the choice, or where the parts start
    std::uint32_t second;  // the choice's value, or the number of parts
  };

  Formulas() { clear(); }
  void clear();

  Formula atom(Atom atom);
  Formula outcome(std::uint32_t choice, std::uint32_t value);
  Formula all(std::span<const Formula> parts);
  Formula any(std::span<const Formula> parts);
  Formula both(Formula left, Formula right);
  Formula either(Formula left, Formula right) { return !both(!left, !right); }
  Formula exactly(std::size_t count, std::span<const Formula> parts);

  [[nodiscard]] const Node& node(Formula formula) const { return nodes_[formula.node()]; }
  [[nodiscard]] std::span<const Formula> parts(Formula conjunction) const {
    return {parts_.data() + node(conjunction).first, node(conjunction).second};
  }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

  // Formulas that all hold just where this one does, split as finely as nested conjunctions allow.
  [[nodiscard]] std::vector<Formula> conjuncts(Formula formula) const;

 private:
  Formula intern(Node node, std::span<const Formula> parts);
  Formula conjoin_scratch();

  std::vector<Node> nodes_;
  std::vector<Formula> parts_;
  std::vector<Formula> atoms_;  // by atom; never if it has no node yet
  HashIndex index_;             // of all other nodes
  std::vector<Formula> scratch_;
};

}  // namespace lpf
