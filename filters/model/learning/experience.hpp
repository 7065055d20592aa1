// What traces show: the state, as far as it was observed, before and after each action.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>
#include <vector>

#include "filters/model/domain.hpp"
#include "filters/model/learning/learn_effects.hpp"
#include "filters/model/learning/outcomes.hpp"
#include "filters/model/relation.hpp"

namespace lpf::learning {

using Range = std::set<Object>;

struct State {
  std::vector<std::uint32_t> holds;  // numbers of facts, sorted
  std::vector<std::uint32_t> fails;
  bool observed = false;
  bool whole = false;  // then whatever does not hold fails, and `fails` is empty
};

// An action's arguments, followed by the values of any quantified variables.
struct Instance {
  std::size_t before = 0;  // a state; the next one is the state after
  Tuple binding;
};

struct Experience {
  Domain signature;                       // names and parameters, declared or as the traces use them
  Object constant_count = 0;              // the objects that the domain names come first
  std::vector<std::vector<Range>> slots;  // the objects seen in each argument of each predicate
  std::vector<Fact> facts;
  absl::flat_hash_map<Fact, std::uint32_t> fact_numbers;
  std::vector<State> states;
  std::vector<std::vector<Instance>> executions;  // of each action
  std::vector<bool> observed;                     // of each predicate: whether any trace mentions it
  State fixed;                                    // the problem's facts, which stand in for the others
  std::size_t ignored_items = 0;                  // noisy readings, disjunctions, uncertain actions

  [[nodiscard]] Truth value(std::size_t state, const Fact& fact) const;
};

Experience read_experience(const Observations& observations);

}  // namespace lpf::learning
