#include "filters/model/learning/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "filters/logic/errors.hpp"

namespace lpf::learning {
namespace {

constexpr std::size_t most_patterns = 20'000;

bool meet(const Range& one, const Range& other) {
  return std::ranges::any_of(one, [&](Object object) { return other.contains(object); });
}

std::vector<Argument> arguments_within(const Scope& scope, const Range& allowed) {
  std::vector<Argument> arguments;
  for (std::uint32_t v = 0; v < scope.ranges.size(); ++v) {
    if (meet(scope.ranges[v], allowed)) arguments.push_back({false, v});
  }
  for (const Object object : scope.constants) {
    if (allowed.contains(object)) arguments.push_back({true, object});
  }
  return arguments;
}

void extend(const Scope& scope, std::span<const Range> slots, const Pattern& start,
            std::vector<Pattern>& patterns) {
  if (patterns.size() > most_patterns) {
    throw InputError(fmt::format(
        "an action's parameters and the constants form more than {} atoms, which is past the limit",
        most_patterns));
  }
  if (slots.empty()) return patterns.push_back(start);
  for (const Argument argument : arguments_within(scope, slots[0])) {
    Pattern longer = start;
    longer.arguments.push_back(argument);
    extend(scope, slots.subspan(1), longer, patterns);
  }
}

Truth some_neighbour(const Experience& experience, const Neighbour& neighbour, std::size_t state, Fact fact) {
  Fact link{neighbour.relation, Tuple(2, fact.arguments[0])};
  Truth found = Truth::no;
  for (const Object object : experience.slots[neighbour.relation][neighbour.slot]) {
    link.arguments[neighbour.slot] = fact.arguments[0] = object;
    if (experience.value(state, link) != Truth::yes) continue;
    const Truth value = experience.value(state, fact);
    if (value == truth(neighbour.positive)) return Truth::yes;
    if (value == Truth::unknown) found = value;
  }
  return found;
}

std::string signed_text(const std::string& formula, bool positive) {
  return positive ? formula : fmt::format("(not {})", formula);
}

std::string neighbour_text(const Domain& domain, const Pattern& pattern, const std::string& argument) {
  const auto [relation, slot, positive] = *pattern.neighbour;
  const std::string other = argument + "-neighbour";
  return fmt::format(
      "(exists ({}) (and ({} {} {}) {}))",
      declaration(domain.vocabulary, other, domain.predicates[relation].parameters[slot].types),
      domain.predicate_names[relation], slot == 0 ? other : argument, slot == 0 ? argument : other,
      signed_text(fmt::format("({} {})", domain.predicate_names[pattern.predicate], other), positive));
}

}  // namespace

Fact Pattern::ground(const Tuple& binding) const {
  Fact fact{predicate, {}};
  for (const Argument argument : arguments) {
    fact.arguments.push_back(argument.constant ? argument.index : binding[argument.index]);
  }
  return fact;
}

std::vector<Pattern> patterns_over(const Experience& experience, const Scope& scope) {
  std::vector<Pattern> patterns;
  for (std::uint32_t p = 0; p < experience.slots.size(); ++p)
    extend(scope, experience.slots[p], {p}, patterns);
  for (std::uint32_t v = 0; v < scope.ranges.size(); ++v) {
    for (const Argument other : arguments_within(scope, scope.ranges[v])) {
      if (other.constant || other.index > v) patterns.push_back({Pattern::equality, {{false, v}, other}});
    }
  }
  // Of conditions that fit equally well the first is taken, and one without constants is more general.
  std::ranges::stable_sort(patterns, {}, [](const Pattern& pattern) {
    return std::ranges::count_if(pattern.arguments, &Argument::constant);
  });
  return patterns;
}

std::vector<Pattern> neighbour_patterns(const Experience& experience, const Scope& scope) {
  const auto& slots = experience.slots;
  std::vector<Pattern> patterns;
  for (std::uint32_t relation = 0; relation < slots.size(); ++relation) {
    if (slots[relation].size() != 2) continue;
    for (std::uint32_t p = 0; p < slots.size(); ++p) {
      for (const std::uint32_t slot : {0, 1}) {
        if (slots[p].size() != 1 || !meet(slots[p][0], slots[relation][slot])) continue;
        for (const Argument argument : arguments_within(scope, slots[relation][1 - slot])) {
          if (argument.constant) continue;
          for (const bool positive : {true, false})
            patterns.push_back({p, {argument}, {{relation, slot, positive}}});
        }
      }
    }
  }
  return patterns;
}

Truth value_before(const Experience& experience, const Pattern& pattern, const Instance& instance) {
  const Fact fact = pattern.ground(instance.binding);
  if (pattern.neighbour) return some_neighbour(experience, *pattern.neighbour, instance.before, fact);
  if (pattern.predicate == Pattern::equality) return truth(fact.arguments[0] == fact.arguments[1]);
  return experience.value(instance.before, fact);
}

Truth was_made(const Experience& experience, const Literal& literal, const Instance& instance) {
  const Fact fact = literal.pattern.ground(instance.binding);
  if (experience.value(instance.before, fact) != truth(!literal.positive)) return Truth::unknown;
  const Truth after = experience.value(instance.before + 1, fact);
  return after == Truth::unknown ? after : truth(after == truth(literal.positive));
}

std::string to_text(const Experience& experience, const Scope& scope, const Literal& literal) {
  const Domain& domain = experience.signature;
  if (literal.pattern.neighbour) {
    const std::string& argument = scope.names[literal.pattern.arguments[0].index];
    return signed_text(neighbour_text(domain, literal.pattern, argument), literal.positive);
  }
  const std::uint32_t predicate = literal.pattern.predicate;
  std::string atom = predicate == Pattern::equality ? "=" : domain.predicate_names[predicate];
  for (const Argument argument : literal.pattern.arguments) {
    atom += ' ';
    atom += argument.constant ? domain.vocabulary.object_names[argument.index] : scope.names[argument.index];
  }
  return signed_text(fmt::format("({})", atom), literal.positive);
}

std::string conjunction(std::span<const std::string> parts) {
  if (parts.empty()) return "(and)";
  return parts.size() == 1 ? parts[0] : fmt::format("(and {})", fmt::join(parts, " "));
}

std::string declaration(const Vocabulary& vocabulary, const std::string& name, std::span<const Type> types) {
  if (vocabulary.type_names.size() <= 1) return name;
  std::vector<std::string> names;
  for (const Type type : types) names.push_back(vocabulary.type_names[type]);
  if (names.size() > 1) return fmt::format("{} - (either {})", name, fmt::join(names, " "));
  return fmt::format("{} - {}", name, names.empty() ? "object" : names[0]);
}

}  // namespace lpf::learning
