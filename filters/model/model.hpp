// A domain with a problem's objects and prior. Actions are still first-order here.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "filters/model/bayes_net.hpp"
#include "filters/model/domain.hpp"
#include "filters/model/relation.hpp"

namespace lpf {

// The items of :init, with `forall` expanded, and the Bayes net.
struct Prior {
  struct Factor {
    Condition condition;
    double weight;
  };
  // At most one of the facts holds.
  struct Chance {
    std::vector<Fact> facts;
    std::vector<double> chances;
  };
  struct Node {
    NetNode net;
    // The atom of each state. A yes/no node has none for "no", and a hidden node none at all.
    std::vector<std::optional<Fact>> facts;
  };

  std::vector<Relation> facts;  // by predicate
  std::vector<Fact> denied;
  std::vector<Condition> unknown;
  std::vector<Condition> rules;  // `oneof` as (exactly 1 ...), and `or`
  std::vector<Effect> draws;
  std::vector<Chance> chances;
  std::vector<Factor> factors;
  std::vector<Node> nodes;
};

struct Model {
  std::shared_ptr<const Domain> domain;
  std::string name;
  std::string file;
  Place init_place;
  Vocabulary vocabulary;
  std::vector<std::vector<Object>> members;  // of each type, ascending
  // Predicates that no effect changes and that the prior gives only as plain facts.
  std::vector<bool> is_static;
  Prior prior;
  std::vector<Condition> constraints;  // the domain's and the problem's
  std::vector<std::string> hidden_nodes;

  [[nodiscard]] bool fits(Object object, const Variable& variable) const {
    return std::ranges::any_of(variable.types,
                               [&](Type type) { return std::ranges::binary_search(members[type], object); });
  }
  [[nodiscard]] std::vector<Object> candidates(const Variable& variable) const;

  // "(name object...)"
  [[nodiscard]] std::string write(std::string_view head, std::span<const Object> arguments) const;
  [[nodiscard]] std::string write(const Fact& fact) const {
    return write(domain->predicate_names[fact.predicate], fact.arguments);
  }
};

}  // namespace lpf
