// A planning domain as it was read: first-order, with names resolved to indices and in lower case.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "filters/logic/hash_index.hpp"
#include "filters/model/source.hpp"

namespace lpf {

using Object = std::uint32_t;
using Type = std::uint32_t;  // 0 is `object`
using Types = absl::InlinedVector<Type, 2>;

// Names in order of first appearance.
class Names {
 public:
  std::uint32_t add(std::string_view name) {
    const std::uint32_t index = index_.insert(hash_of(name), names_.size(),
                                              [&](std::uint32_t known) { return names_[known] == name; });
    if (index == names_.size()) names_.emplace_back(name);
    return index;
  }
  void reserve(std::size_t count) {
    names_.reserve(count);
    index_.reserve(count);
  }
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    return index_.find(hash_of(name), [&](std::uint32_t known) { return names_[known] == name; });
  }
  const std::string& operator[](std::uint32_t index) const { return names_[index]; }
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  static std::uint64_t hash_of(std::string_view name) { return std::hash<std::string_view>{}(name); }

  std::vector<std::string> names_;
  HashIndex index_;
};

// An object, or the slot in which a variable's binding is kept.
struct Term {
  bool variable = false;
  std::uint32_t index = 0;
};

using Terms = absl::InlinedVector<Term, 2>;

struct Variable {
  std::string name;
  std::uint32_t slot = 0;
  Types types;  // several after `either`
};

struct Condition {
  enum class Kind { atom, equal, negation, conjunction, disjunction, forall, exists, exactly };
  Kind kind = Kind::conjunction;  // of no parts: true
  std::uint32_t index = 0;        // the predicate, or the count of `exactly`
  Terms terms;
  std::vector<Variable> variables;
  std::vector<Condition> parts;
};

struct Effect {
  enum class Kind { add, remove, all, when, forall, choice, call };
  Kind kind = Kind::all;    // of no parts: nothing happens
  std::uint32_t index = 0;  // the predicate, or the action that `do` calls
  Terms terms;
  Condition condition;
  std::vector<Variable> variables;
  std::vector<Effect> parts;
  std::vector<double> chances;      // of a choice's parts; mass that is missing does nothing
  std::vector<std::string> labels;  // of a choice's parts, as written
};

struct Sensor {
  Condition condition;
  double accuracy = 1;
};

struct Action {
  std::vector<Variable> parameters;  // in slots 0, 1, ...
  Condition precondition;
  Effect effect;
  Effect observation;  // PO-PPDDL: sets observation atoms from the state after the effect
  std::vector<Sensor> sensors;
  bool outcome = false;  // some `do` names it, so random walks do not take it by itself
};

struct Predicate {
  std::vector<Variable> parameters;
  bool changed = false;      // by some effect
  bool observation = false;  // declared under :observations
};

// The names that a formula can use. A problem adds its objects and types to its domain's.
struct Vocabulary {
  Names type_names;
  std::vector<std::vector<Type>> supertypes;
  Names object_names;
  std::vector<Types> object_types;  // empty while an object is used but not yet declared
};

struct Domain {
  std::string name;
  std::string file;
  Vocabulary vocabulary;
  Names predicate_names;
  std::vector<Predicate> predicates;
  Names action_names;
  std::vector<Action> actions;
  std::vector<Condition> constraints;
  // Objects that actions name and that the problem has to declare.
  std::vector<std::pair<Object, Place>> borrowed_objects;
};

}  // namespace lpf
