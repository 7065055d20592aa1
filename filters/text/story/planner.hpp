// Finds the most probable short sequence of actions that makes a condition true: the talk's FindPath.
// It searches from one concrete state, and each random effect takes its likeliest outcome.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/model/model.hpp"
#include "filters/text/knowledge/lexicon.hpp"

namespace lpf::text {

struct PlanStep {
  std::string action;
  std::vector<std::string> arguments;
};

struct Plan {
  std::vector<PlanStep> steps;
  double chance = 1;
};

struct PlanRequest {
  std::vector<Fact> state;
  Condition goal;
  std::vector<Object> objects;    // all that the plan may touch; ties go to the earlier
  std::vector<Weighted> actions;  // with the chance that each happens
  std::size_t longest = 4;
};

std::optional<Plan> find_plan(const Model& model, const PlanRequest& request);

// Adds the objects that a condition names.
void collect_objects(const Condition& condition, std::vector<Object>& objects);

}  // namespace lpf::text
