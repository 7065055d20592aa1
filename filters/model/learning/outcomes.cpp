#include "filters/model/learning/outcomes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "filters/model/learning/mixture.hpp"

namespace lpf::learning {
namespace {

constexpr double negligible = 1e-6;

struct Group {
  std::vector<std::size_t> changes;
  std::vector<Rule> rules;
  double score = 0;
};

// Grows the decision tree of one group of changes.
class Tree {
 public:
  Tree(const Cases& cases, std::vector<std::size_t> changes) : cases_(cases), group_{std::move(changes)} {}

  Group grow() && {
    std::map<Sighting, std::uint32_t> numbers;
    std::vector<Member> members;
    const std::size_t count = cases_.changes[0].size();
    for (std::uint32_t row = 0; row < count; ++row) {
      const Sighting sighting = sight(row);
      if (sighting == Sighting{}) continue;
      const auto [entry, added] = numbers.try_emplace(sighting, sightings_.size());
      if (added) sightings_.push_back(sighting);
      members.push_back({row, entry->second});
    }
    price_ = 0.5 * std::log(static_cast<double>(count) + 1);
    group_.score = fit(members).score;
    split(members, {});
    return std::move(group_);
  }

 private:
  struct Member {
    std::uint32_t row;
    std::uint32_t sighting;
  };

  [[nodiscard]] Sighting sight(std::size_t row) const {
    Sighting sighting;
    for (std::size_t bit = 0; bit < group_.changes.size(); ++bit) {
      const Truth made = cases_.changes[group_.changes[bit]][row];
      if (made == Truth::yes) sighting.made |= ChangeSet{1} << bit;
      if (made == Truth::no) sighting.not_made |= ChangeSet{1} << bit;
    }
    return sighting;
  }

  [[nodiscard]] Mixture fit(const std::vector<Member>& members) const {
    std::vector<double> counts(sightings_.size());
    for (const Member& member : members) ++counts[member.sighting];
    return fit_mixture(sightings_, counts, price_);
  }

  // Judged on the cases in which the context is known, so that gaps in it neither help nor hurt.
  [[nodiscard]] double gain(const std::vector<Member>& members, const Column& context) const {
    std::array<std::vector<double>, 3> counts;
    counts.fill(std::vector<double>(sightings_.size()));
    for (const Member& member : members) ++counts[static_cast<int>(context[member.row])][member.sighting];
    auto& [without, with, either] = counts;
    const auto empty = [](const auto& side) { return std::ranges::max(side) == 0; };
    if (empty(without) || empty(with)) return 0;
    std::ranges::transform(without, with, either.begin(), std::plus{});
    const auto score = [&](const auto& side) { return fit_mixture(sightings_, side, price_).score; };
    // Naming one context among many costs too, or some context would fit the noise.
    const double cost = price_ + std::log(static_cast<double>(cases_.contexts.size()));
    return score(without) + score(with) - score(either) - cost;
  }

  void split(const std::vector<Member>& members, const Rule& path) {
    const Mixture mixture = fit(members);
    std::optional<std::size_t> best;
    double most = 0;
    for (std::size_t c = 0; mixture.outcomes.size() > 1 && c < cases_.contexts.size(); ++c) {
      if (const double gained = gain(members, cases_.contexts[c]); gained > most + negligible) {
        most = gained;
        best = c;
      }
    }
    if (!best) return add_rule(path, mixture, members.size());
    group_.score += most;
    for (const bool value : {true, false}) {
      std::vector<Member> side = members;
      std::erase_if(side, [&](Member member) { return cases_.contexts[*best][member.row] != truth(value); });
      Rule longer = path;
      longer.when.emplace_back(*best, value);
      split(side, longer);
    }
  }

  void add_rule(Rule rule, const Mixture& mixture, std::size_t count) {
    for (std::size_t o = 0; o < mixture.outcomes.size(); ++o) {
      Outcome outcome{{}, mixture.chances[o]};
      for (std::size_t bit = 0; bit < group_.changes.size(); ++bit) {
        if ((mixture.outcomes[o] >> bit & 1) != 0) outcome.changes.push_back(group_.changes[bit]);
      }
      if (!outcome.changes.empty()) rule.outcomes.push_back(std::move(outcome));
    }
    std::ranges::stable_sort(rule.outcomes, std::greater{}, &Outcome::chance);
    rule.cases = count;
    if (!rule.outcomes.empty()) group_.rules.push_back(std::move(rule));
  }

  const Cases& cases_;
  Group group_;
  std::vector<Sighting> sightings_;
  double price_ = 0;
};

std::vector<Group> separate_groups(const Cases& cases) {
  std::vector<std::vector<std::size_t>> parts(cases.changes.size());
  for (std::size_t change = 0; change < parts.size(); ++change) parts[change] = {change};
  for (const auto& [first, second] : cases.rivals) {
    parts[first].push_back(second);
    parts[second].clear();
  }
  std::vector<Group> groups;
  for (auto& part : parts) {
    if (!part.empty()) groups.push_back(Tree(cases, std::move(part)).grow());
  }
  return groups;
}

// Lets the group take in every other with which it explains the cases better than the two do apart.
bool absorb(const Cases& cases, Group& group, std::vector<Group>& others) {
  bool grew = false;
  for (Group& other : others) {
    // A score of 0 is that of an unconditional, certain change, which has nothing to gain.
    if (&other == &group || group.score > -negligible || other.score > -negligible) continue;
    std::vector<std::size_t> changes = group.changes;
    changes.insert(changes.end(), other.changes.begin(), other.changes.end());
    if (changes.size() > std::numeric_limits<ChangeSet>::digits) continue;
    std::ranges::sort(changes);
    Group joint = Tree(cases, std::move(changes)).grow();
    if (joint.score <= group.score + other.score + negligible) continue;
    group = std::move(joint);
    other = {};
    grew = true;
  }
  return grew;
}

}  // namespace

std::vector<Rule> learn_rules(const Cases& cases) {
  std::vector<Group> groups = separate_groups(cases);
  for (Group& group : groups) {
    while (absorb(cases, group, groups)) {
    }
  }
  std::vector<Rule> rules;
  for (const Group& group : groups) rules.insert(rules.end(), group.rules.begin(), group.rules.end());
  return rules;
}

}  // namespace lpf::learning
