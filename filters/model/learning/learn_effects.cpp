#include "filters/model/learning/learn_effects.hpp"

#include <fmt/format.h>

#include "filters/logic/errors.hpp"
#include "filters/model/learning/effect.hpp"
#include "filters/model/learning/precondition.hpp"

namespace lpf {
namespace {

using namespace learning;

std::vector<std::string> declarations(const Vocabulary& vocabulary, std::span<const Variable> variables) {
  std::vector<std::string> parts;
  for (const Variable& variable : variables) {
    parts.push_back(declaration(vocabulary, variable.name, variable.types));
  }
  return parts;
}

std::string section(std::string_view keyword, std::span<const std::string> items) {
  return items.empty() ? "" : fmt::format("\n  ({}\n    {})", keyword, fmt::join(items, "\n    "));
}

std::string write_signature(const Experience& experience, const Range& named) {
  const Domain& domain = experience.signature;
  const Vocabulary& vocabulary = domain.vocabulary;
  std::vector<std::string> types;
  for (Type type = 1; type < vocabulary.type_names.size(); ++type) {
    types.push_back(declaration(vocabulary, vocabulary.type_names[type], vocabulary.supertypes[type]));
  }
  std::vector<std::string> constants;
  constants.reserve(named.size());
  for (const Object object : named) {
    constants.push_back(
        declaration(vocabulary, vocabulary.object_names[object], vocabulary.object_types[object]));
  }
  std::vector<std::string> predicates;
  for (std::uint32_t p = 0; p < domain.predicates.size(); ++p) {
    std::vector<std::string> words = declarations(vocabulary, domain.predicates[p].parameters);
    words.insert(words.begin(), domain.predicate_names[p]);
    predicates.push_back(fmt::format("({})", fmt::join(words, " ")));
  }
  return fmt::format("(define (domain {})\n  (:requirements :adl :probabilistic-effects){}{}{}", domain.name,
                     section(":types", types), section(":constants", constants),
                     section(":predicates", predicates));
}

Scope scope_of(const Experience& experience, std::uint32_t action) {
  Scope scope;
  for (Object object = 0; object < experience.constant_count; ++object) scope.constants.insert(object);
  for (const Variable& parameter : experience.signature.actions[action].parameters) {
    Range& range = scope.ranges.emplace_back();
    for (const Instance& step : experience.executions[action]) range.insert(step.binding[scope.names.size()]);
    scope.names.push_back(parameter.name);
  }
  return scope;
}

}  // namespace

LearnedDomain learn_effects(const Observations& observations) {
  const Experience experience = read_experience(observations);
  const Domain& domain = experience.signature;
  LearnedDomain learned;
  Range named;
  bool any_change = false;
  for (std::uint32_t action = 0; action < domain.actions.size(); ++action) {
    const std::vector<Instance>& executions = experience.executions[action];
    const std::string& name = domain.action_names[action];
    if (executions.empty()) {
      if (!domain.actions[action].outcome) {
        learned.warnings.push_back(fmt::format("'{}' is left out, since no trace executes it", name));
      }
      continue;
    }
    Scope scope = scope_of(experience, action);
    std::string effect;
    for (const EffectPart& part : learn_effect(experience, scope, executions)) {
      effect += fmt::format("\n      ; from {} case{}\n      {}", part.cases, part.cases == 1 ? "" : "s",
                            part.text);
      any_change = true;
    }
    named.insert(scope.constants.begin(), scope.constants.end());
    std::vector<std::string> precondition;
    for (const Literal& literal : learn_precondition(experience, scope, executions)) {
      precondition.push_back(to_text(experience, scope, literal));
    }
    learned.text +=
        fmt::format("\n\n  (:action {}\n    :parameters ({})\n    :precondition {}\n    :effect (and{}))",
                    name, fmt::join(declarations(domain.vocabulary, domain.actions[action].parameters), " "),
                    conjunction(precondition), effect);
  }
  if (!any_change) {
    throw InputError(fmt::format(
        "{}: no atom is seen to change, so there is nothing to learn; traces must observe atoms without "
        "noise "
        "both before and after actions, as those of `lpf simulate --observe-all` do (if yours list only "
        "the true atoms, add --closed-world)",
        observations.traces[0].name));
  }
  if (experience.ignored_items > 0) {
    learned.warnings.push_back(fmt::format(
        "{} items were not used: noisy readings, observations that are not literals, or uncertain actions",
        experience.ignored_items));
  }
  learned.text = write_signature(experience, named) + learned.text + ")\n";
  return learned;
}

}  // namespace lpf
