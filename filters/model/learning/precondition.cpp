#include "filters/model/learning/precondition.hpp"

#include <algorithm>

#include "filters/logic/random.hpp"

namespace lpf::learning {
namespace {

std::vector<Literal> unbroken_literals(const Experience& experience, const Scope& scope,
                                       std::span<const Instance> executions) {
  // In a partly observed trace, a literal that was seldom seen may be unbroken by luck.
  const std::size_t enough = std::min<std::size_t>((executions.size() + 1) / 2, 20);
  std::vector<Literal> literals;
  for (const Pattern& pattern : patterns_over(experience, scope)) {
    std::size_t held = 0;
    std::size_t failed = 0;
    for (const Instance& execution : executions) {
      const Truth value = value_before(experience, pattern, execution);
      held += value == Truth::yes ? 1 : 0;
      failed += value == Truth::no ? 1 : 0;
      if (held > 0 && failed > 0) break;
    }
    if (std::min(held, failed) == 0 && held + failed >= enough) literals.push_back({pattern, held > 0});
  }
  return literals;
}

// Executions moved to another state, or with one or all arguments replaced.
std::vector<Instance> near_misses(const Experience& experience, const Scope& scope,
                                  std::span<const Instance> executions) {
  constexpr std::size_t count = 30'000;
  std::vector<std::vector<Object>> ranges;
  ranges.reserve(scope.ranges.size());
  for (const Range& range : scope.ranges) ranges.emplace_back(range.begin(), range.end());
  Random random(1);
  std::vector<Instance> misses;
  for (std::size_t i = 0; i < count; ++i) {
    Instance miss = executions[random.below(executions.size())];
    if (i % 3 == 0 || ranges.empty()) {
      miss.before = random.below(experience.states.size());
    } else {
      const std::size_t one = random.below(ranges.size());
      const Object old = miss.binding[one];
      const Object fresh = ranges[one][random.below(ranges[one].size())];
      miss.binding[one] = fresh;
      if (i % 3 == 1) std::ranges::replace(miss.binding, old, fresh);
    }
    misses.push_back(std::move(miss));
  }
  return misses;
}

}  // namespace

std::vector<Literal> learn_precondition(const Experience& experience, const Scope& scope,
                                        std::span<const Instance> executions) {
  std::vector<Instance> misses = near_misses(experience, scope, executions);
  std::vector<Literal> kept;
  const auto breaks = [&](const Literal& literal) {
    return [&](const Instance& miss) {
      return value_before(experience, literal.pattern, miss) == truth(!literal.positive);
    };
  };
  const auto keep = [&](const Literal& literal) {
    kept.push_back(literal);
    std::erase_if(misses, breaks(literal));
  };
  std::vector<Literal> doubtful;
  for (const Literal& literal : unbroken_literals(experience, scope, executions)) {
    if (literal.positive && !std::ranges::all_of(literal.pattern.arguments, &Argument::constant)) {
      keep(literal);
    } else {
      doubtful.push_back(literal);
    }
  }
  // Most of these follow from the rest, as not being there follows from being here.
  for (;;) {
    const Literal* best = nullptr;
    std::ptrdiff_t most = 0;
    std::vector<Literal> useful;
    useful.reserve(doubtful.size());
    for (const Literal& literal : doubtful) {
      const std::ptrdiff_t count = std::ranges::count_if(misses, breaks(literal));
      if (count > 0) useful.push_back(literal);
      if (count > most) std::tie(best, most) = std::pair(&literal, count);
    }
    if (best == nullptr) return kept;
    keep(*best);
    doubtful = std::move(useful);
  }
}

}  // namespace lpf::learning
