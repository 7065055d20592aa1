#include "filters/model/learning/changes.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace lpf::learning {
namespace {

// The facts that hold in one state and are known not to in the other.
std::vector<std::uint32_t> only_in(const State& one, const State& other) {
  std::vector<std::uint32_t> facts;
  if (other.whole) {
    std::ranges::set_difference(one.holds, other.holds, std::back_inserter(facts));
  } else {
    std::ranges::set_intersection(one.holds, other.fails, std::back_inserter(facts));
  }
  return facts;
}

// One atom changing in one step.
struct Event {
  const Instance* step;
  Tuple filler;
  bool explained = false;
};

// Every way to write the fact with the step's variables; there are several if an argument is repeated.
std::vector<Pattern> liftings(const Experience& experience, const Fact& fact, Event& event) {
  constexpr std::size_t most = 256;
  Tuple binding = event.step->binding;
  std::vector<Pattern> patterns{{fact.predicate}};
  for (const Object object : fact.arguments) {
    if (object >= experience.constant_count && !std::ranges::contains(binding, object)) {
      binding.push_back(object);
      event.filler.push_back(object);
    }
    std::vector<Argument> ways;
    for (std::uint32_t place = 0; place < binding.size(); ++place) {
      if (binding[place] == object) ways.push_back({false, place});
    }
    if (ways.empty()) ways.push_back({true, object});
    std::vector<Pattern> longer;
    for (const Pattern& pattern : std::span(patterns).first(std::min(patterns.size(), most))) {
      for (const Argument way : ways) longer.emplace_back(pattern).arguments.push_back(way);
    }
    patterns = std::move(longer);
  }
  return patterns;
}

void fix_constants(Change& change, std::size_t parameters) {
  const Tuple first = *change.fillers.begin();
  std::vector<Argument> values;
  auto next = static_cast<std::uint32_t>(parameters);
  for (std::size_t v = 0; v < first.size(); ++v) {
    const bool same =
        std::ranges::all_of(change.fillers, [&](const auto& all) { return all[v] == first[v]; });
    values.push_back(same ? Argument{true, first[v]} : Argument{false, next++});
  }
  std::set<Tuple> fillers;
  for (const Tuple& filler : change.fillers) {
    Tuple varying;
    for (std::size_t v = 0; v < first.size(); ++v) {
      if (!values[v].constant) varying.push_back(filler[v]);
    }
    fillers.insert(varying);
  }
  change.literal = substitute(change.literal, parameters, values);
  change.fillers = std::move(fillers);
}

}  // namespace

std::vector<Change> find_changes(const Experience& experience, std::span<const Instance> executions) {
  std::vector<Event> events;
  std::map<Literal, std::vector<std::size_t>> explains;
  for (const Instance& step : executions) {
    const State& before = experience.states[step.before];
    const State& after = experience.states[step.before + 1];
    for (const bool positive : {true, false}) {
      for (const std::uint32_t fact : positive ? only_in(after, before) : only_in(before, after)) {
        for (const Pattern& pattern :
             liftings(experience, experience.facts[fact], events.emplace_back(Event{&step}))) {
          explains[{pattern, positive}].push_back(events.size() - 1);
        }
      }
    }
  }
  // The true literal explains all of its events, and a coincidence only some, so the widest goes first.
  std::vector<Change> changes;
  while (!explains.empty()) {
    const auto widest =
        std::ranges::max_element(explains, {}, [](const auto& entry) { return entry.second.size(); });
    Change& change = changes.emplace_back(Change{widest->first});
    for (const std::size_t number : widest->second) {
      Event& event = events[number];
      event.explained = true;
      change.fillers.insert(event.filler);
      if (!change.steps.empty() && change.steps.back().before == event.step->before) {
        change.several = true;
      } else {
        change.steps.push_back(*event.step);
      }
    }
    fix_constants(change, executions[0].binding.size());
    for (auto& [literal, numbers] : explains) {
      std::erase_if(numbers, [&](std::size_t number) { return events[number].explained; });
    }
    std::erase_if(explains, [](const auto& entry) { return entry.second.empty(); });
  }
  std::ranges::sort(changes, {}, &Change::literal);
  return changes;
}

Literal substitute(Literal literal, std::size_t parameters, std::span<const Argument> values) {
  for (Argument& argument : literal.pattern.arguments) {
    if (!argument.constant && argument.index >= parameters) argument = values[argument.index - parameters];
  }
  return literal;
}

}  // namespace lpf::learning
