#include "tests/methods/brute_force.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "filters/logic/random.hpp"

namespace lpf {
namespace {

constexpr unsigned atom_count = 7;  // (p o0) to (p o6); the first three start as a `oneof`
constexpr unsigned state_count = 1 << atom_count;

struct Test {
  std::string text;
  std::function<bool(unsigned)> holds;
};

// The chance of each pair of atoms added and deleted.
using Changes = std::map<std::pair<unsigned, unsigned>, double>;

struct Change {
  std::string text;
  std::function<Changes(unsigned)> in;
};

Changes together(const Changes& left, const Changes& right) {
  Changes both;
  for (const auto& [one, p] : left) {
    for (const auto& [other, q] : right) both[{one.first | other.first, one.second | other.second}] += p * q;
  }
  return both;
}

Changes nothing() {
  return {{{0, 0}, 1}};
}

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  WorkedCase make() {
    start();
    std::vector<Test> preconditions;
    std::vector<Change> effects;
    made_.domain = "(:constants o0 o1 o2 o3 o4 o5 o6) (:predicates (p ?x))";
    for (int action = 0; action < 3; ++action) {
      preconditions.push_back(random_.below(4) == 0 ? test(2) : Test{"()", [](unsigned) { return true; }});
      effects.push_back(change(3));
      made_.domain += fmt::format("(:action a{} :precondition {} :effect {})", action,
                                  preconditions.back().text, effects.back().text);
    }
    while (made_.items.size() < 9 && !made_.impossible_item) {
      const std::size_t first = random_.below(3);
      const std::size_t second = random_.below(3) == 0 ? random_.below(3) : first;
      std::vector<double> next(state_count);
      if (random_.below(3) == 0) {
        next = observe();
      } else {
        act(preconditions[first], effects[first], 0.75, next);
        act(preconditions[second], effects[second], 0.25, next);
        made_.items.push_back(first == second
                                  ? fmt::format("(a{})", first)
                                  : fmt::format("(probabilistic 0.75 (a{}) 0.25 (a{}))", first, second));
      }
      belief_ = next;
      made_.log_evidence += std::log(normalise());
      if (std::isinf(made_.log_evidence)) made_.impossible_item = made_.items.size() - 1;
    }
    for (unsigned query = 0; query < atom_count + 2; ++query) ask(query < atom_count ? atom(query) : test(3));
    return made_;
  }

 private:
  static Test atom(unsigned index) {
    return {fmt::format("(p o{})", index), [=](unsigned state) { return (state >> index & 1) != 0; }};
  }

  Test test(int depth) {
    const std::size_t kind = depth == 0 ? 0 : random_.below(6);
    if (kind == 0) return atom(random_.below(atom_count));
    const Test a = test(depth - 1);
    if (kind == 1) return {"(not " + a.text + ")", [=](unsigned state) { return !a.holds(state); }};
    const Test b = test(depth - 1);
    const std::string parts = a.text + b.text + ")";
    if (kind == 2) return {"(and" + parts, [=](unsigned state) { return a.holds(state) && b.holds(state); }};
    if (kind == 3) return {"(or" + parts, [=](unsigned state) { return a.holds(state) || b.holds(state); }};
    if (kind == 4)
      return {"(imply" + parts, [=](unsigned state) { return !a.holds(state) || b.holds(state); }};
    const Test c = test(0);
    return {"(exactly 1" + c.text + parts,
            [=](unsigned state) { return a.holds(state) + b.holds(state) + c.holds(state) == 1; }};
  }

  Change change(int depth) {
    const std::size_t kind = depth == 0 ? random_.below(3) : 2 + random_.below(5);
    const unsigned index = random_.below(kind == 2 ? 3 : atom_count);
    const std::string name = atom(index).text;
    if (kind == 0) return {name, [=](unsigned) { return Changes{{{1U << index, 0}, 1}}; }};
    if (kind == 1) return {"(not " + name + ")", [=](unsigned) { return Changes{{{0, 1U << index}, 1}}; }};
    if (kind == 2)
      return {"(and (not (p o0)) (not (p o1)) (not (p o2))" + name + ")",
              [=](unsigned) { return Changes{{{1U << index, 7}, 1}}; }};
    const Change a = change(depth - 1);
    if (kind == 3) {
      const Test condition = test(2);
      return {"(when " + condition.text + a.text + ")",
              [=](unsigned state) { return condition.holds(state) ? a.in(state) : nothing(); }};
    }
    const Change b = change(depth - 1);
    if (kind < 6)
      return {"(and " + a.text + b.text + ")",
              [=](unsigned state) { return together(a.in(state), b.in(state)); }};
    return {"(probabilistic 0.5 " + a.text + " 0.3 " + b.text + ")", [=](unsigned state) {
              Changes mixture{{{0, 0}, 0.2}};
              for (const auto& [sets, p] : a.in(state)) mixture[sets] += 0.5 * p;
              for (const auto& [sets, p] : b.in(state)) mixture[sets] += 0.3 * p;
              return mixture;
            }};
  }

  void start() {
    const Test favoured = test(2);
    made_.problem =
        "(:init (oneof (p o0) (p o1) (p o2)) (or (p o2) (p o3) (not (p o4))) (probabilistic 0.3 (p o5)) "
        "(factor 2.5 " +
        favoured.text + "))";
    for (unsigned state = 0; state < state_count / 2; ++state) {
      if (std::popcount(state & 7) != 1 || (state & 28) == 16) continue;
      belief_[state] = ((state & 32) != 0 ? 0.3 : 0.7) * (favoured.holds(state) ? 2.5 : 1);
    }
    normalise();
  }

  void act(const Test& precondition, const Change& effect, double chance, std::vector<double>& next) const {
    for (unsigned state = 0; state < state_count; ++state) {
      if (belief_[state] == 0 || !precondition.holds(state)) continue;
      for (const auto& [sets, p] : effect.in(state))
        next[(state & ~sets.second) | sets.first] += belief_[state] * chance * p;
    }
  }

  std::vector<double> observe() {
    const Test seen = test(2);
    const bool noisy = random_.below(2) == 0;
    made_.items.push_back("(:observe " + seen.text + (noisy ? " 0.8 0.3)" : ")"));
    std::vector<double> next = belief_;
    for (unsigned state = 0; state < state_count; ++state)
      next[state] *= seen.holds(state) ? (noisy ? 0.8 : 1) : (noisy ? 0.3 : 0);
    return next;
  }

  double normalise() {
    const double total = std::accumulate(belief_.begin(), belief_.end(), 0.0);
    for (double& chance : belief_) chance /= total;
    return total;
  }

  void ask(const Test& query) {
    made_.queries.push_back(query.text);
    double& probability = made_.probabilities.emplace_back();
    for (unsigned state = 0; state < state_count; ++state)
      probability += query.holds(state) ? belief_[state] : 0;
  }

  Random random_;
  WorkedCase made_;
  std::vector<double> belief_ = std::vector<double>(state_count);
};

}  // namespace

WorkedCase random_worked_case(std::uint64_t seed) {
  return Generator(seed).make();
}

}  // namespace lpf
