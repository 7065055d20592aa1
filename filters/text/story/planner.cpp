#include "filters/text/story/planner.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <queue>
#include <set>

#include "filters/model/grounder.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

// A count of work and not a clock, so that the same story always gets the same plan.
constexpr std::size_t most_successors = 20'000;

using State = std::vector<std::uint32_t>;  // the numbers of the true facts, ascending
using Predicates = std::set<std::uint32_t>;

void collect_read(const Condition& condition, Predicates& predicates) {
  if (condition.kind == Condition::Kind::atom) predicates.insert(condition.index);
  for (const Condition& part : condition.parts) collect_read(part, predicates);
}

// Whether an effect changes a wanted predicate; `read` gets those on which that depends.
bool changes(const Domain& domain, const Effect& effect, const Predicates& wanted, Predicates& read) {
  if (effect.kind == Effect::Kind::add || effect.kind == Effect::Kind::remove)
    return wanted.contains(effect.index);
  if (effect.kind == Effect::Kind::call)
    return changes(domain, domain.actions[effect.index].effect, wanted, read);
  bool any = false;
  for (const Effect& part : effect.parts) any |= changes(domain, part, wanted, read);
  if (any) collect_read(effect.condition, read);
  return any;
}

class Search {
 public:
  Search(const Model& model, const PlanRequest& request)
      : model_(model), domain_(*model.domain), request_(request) {}

  std::optional<Plan> run() {
    choose_actions();
    State start;
    for (const Fact& fact : request_.state) start.push_back(number(fact));
    std::ranges::sort(start);
    nodes_.push_back({std::move(start)});
    if (reaches_goal(nodes_[0].state)) return Plan{};
    open_.emplace(-1, 0);
    while (!open_.empty() && successors_ < most_successors) {
      const std::size_t index = open_.top().second;
      open_.pop();
      if (best_ && nodes_[index].chance * likeliest_ <= nodes_[*best_].chance) break;
      if (expanded_.insert(nodes_[index].state).second) expand(index);
    }
    return best_ ? std::optional(plan_to(*best_)) : std::nullopt;
  }

 private:
  struct Node {
    State state;
    double chance = 1;
    std::size_t length = 0;
    std::size_t parent = 0;
    std::uint32_t action = 0;
    Tuple arguments;
  };
  struct Change {
    State added, removed;
    double chance = 1;
  };

  // Only those that bear on the goal, directly or through another's conditions.
  void choose_actions() {
    Predicates wanted;
    collect_read(request_.goal, wanted);
    for (std::size_t before = 0; before != wanted.size();) {
      before = wanted.size();
      actions_.clear();
      for (const Weighted& allowed : request_.actions) {
        const auto index = domain_.action_names.find(allowed.name);
        Predicates read;
        if (!index || !changes(domain_, domain_.actions[*index].effect, wanted, read)) continue;
        actions_.emplace_back(*index, allowed.weight);
        likeliest_ = std::max(likeliest_, allowed.weight);
        collect_read(domain_.actions[*index].precondition, wanted);
        wanted.merge(read);
      }
    }
  }

  std::uint32_t number(const Fact& fact) { return numbers_.try_emplace(fact, numbers_.size()).first->second; }

  // Until `visit` returns false.
  bool each(std::span<const Variable> variables, Binding& binding, absl::FunctionRef<bool()> visit) {
    if (variables.empty()) return visit();
    const Variable& variable = variables[0];
    auto [entry, added] = candidates_.try_emplace(&variable);
    for (std::size_t i = 0; added && i < request_.objects.size(); ++i) {
      if (model_.fits(request_.objects[i], variable)) entry->second.push_back(request_.objects[i]);
    }
    return std::ranges::all_of(entry->second, [&](Object object) {
      binding.set(variable.slot, object);
      return each(variables.subspan(1), binding, visit);
    });
  }

  bool holds(const Condition& condition, const State& state, Binding& binding) {
    const auto part_holds = [&](const Condition& part) { return holds(part, state, binding); };
    switch (condition.kind) {
      case Condition::Kind::atom: {
        const Fact fact{condition.index, binding.of(condition.terms)};
        if (model_.is_static[fact.predicate])
          return model_.prior.facts[fact.predicate].find(fact.arguments).has_value();
        const auto found = numbers_.find(fact);
        return found != numbers_.end() && std::ranges::binary_search(state, found->second);
      }
      case Condition::Kind::equal:
        return binding[condition.terms[0]] == binding[condition.terms[1]];
      case Condition::Kind::negation:
        return !part_holds(condition.parts[0]);
      case Condition::Kind::conjunction:
        return std::ranges::all_of(condition.parts, part_holds);
      case Condition::Kind::disjunction:
        return std::ranges::any_of(condition.parts, part_holds);
      case Condition::Kind::forall:
        return each(condition.variables, binding, [&] { return part_holds(condition.parts[0]); });
      case Condition::Kind::exists:
        return !each(condition.variables, binding, [&] { return !part_holds(condition.parts[0]); });
      case Condition::Kind::exactly:
        return std::ranges::count_if(condition.parts, part_holds) == condition.index;
    }
    return false;
  }

  bool reaches_goal(const State& state) {
    Binding binding;
    return holds(request_.goal, state, binding);
  }

  void apply(const Effect& effect, const State& state, Binding& binding, Change& change) {
    using Kind = Effect::Kind;
    const auto apply_parts = [&] {
      for (const Effect& part : effect.parts) apply(part, state, binding, change);
      return true;
    };
    if (effect.kind == Kind::add || effect.kind == Kind::remove) {
      (effect.kind == Kind::add ? change.added : change.removed)
          .push_back(number({effect.index, binding.of(effect.terms)}));
    } else if (effect.kind == Kind::call) {
      const Action& called = domain_.actions[effect.index];
      Binding arguments(binding.of(effect.terms));
      if (holds(called.precondition, state, arguments)) apply(called.effect, state, arguments, change);
    } else if (effect.kind == Kind::choice && !effect.chances.empty()) {
      const auto likeliest = std::ranges::max_element(effect.chances);
      change.chance *= *likeliest;
      apply(effect.parts[likeliest - effect.chances.begin()], state, binding, change);
    } else if (effect.kind != Kind::when || holds(effect.condition, state, binding)) {
      each(effect.variables, binding, apply_parts);
    }
  }

  void expand(std::size_t index) {
    const Node from = nodes_[index];
    for (const auto& [number, chance] : actions_) {
      const Action& action = domain_.actions[number];
      Binding binding;
      each(action.parameters, binding, [&, number = number, chance = chance] {
        if (best_ && from.chance * chance <= nodes_[*best_].chance) return false;
        if (!holds(action.precondition, from.state, binding)) return true;
        Change change;
        apply(action.effect, from.state, binding, change);
        Node next{
            std::move(change.added),
            from.chance * chance * change.chance,
            from.length + 1,
            index,
            number,
            Tuple(binding.objects().begin(), binding.objects().begin() + std::ssize(action.parameters))};
        std::ranges::copy_if(from.state, std::back_inserter(next.state),
                             [&](std::uint32_t fact) { return !contains(change.removed, fact); });
        std::ranges::sort(next.state);
        next.state.erase(std::unique(next.state.begin(), next.state.end()), next.state.end());
        if (next.state != from.state) add(std::move(next));
        return ++successors_ < most_successors;
      });
    }
  }

  void add(Node node) {
    if (reaches_goal(node.state)) {
      if (!best_ || node.chance > nodes_[*best_].chance) best_ = nodes_.size();
    } else if (node.length < request_.longest) {
      open_.emplace(-node.chance, nodes_.size());
    }
    nodes_.push_back(std::move(node));
  }

  [[nodiscard]] Plan plan_to(std::size_t index) const {
    Plan plan{.chance = nodes_[index].chance};
    for (; index != 0; index = nodes_[index].parent) {
      PlanStep step{domain_.action_names[nodes_[index].action]};
      for (const Object object : nodes_[index].arguments)
        step.arguments.push_back(model_.vocabulary.object_names[object]);
      plan.steps.insert(plan.steps.begin(), std::move(step));
    }
    return plan;
  }

  using Entry = std::pair<double, std::size_t>;

  const Model& model_;
  const Domain& domain_;
  const PlanRequest& request_;
  std::vector<std::pair<std::uint32_t, double>> actions_;
  double likeliest_ = 0;
  absl::flat_hash_map<Fact, std::uint32_t> numbers_;
  absl::node_hash_map<const Variable*, std::vector<Object>> candidates_;
  std::vector<Node> nodes_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  absl::flat_hash_set<State> expanded_;
  std::optional<std::size_t> best_;
  std::size_t successors_ = 0;
};

}  // namespace

std::optional<Plan> find_plan(const Model& model, const PlanRequest& request) {
  return Search(model, request).run();
}

void collect_objects(const Condition& condition, std::vector<Object>& objects) {
  for (const Term term : condition.terms) {
    if (!term.variable && !contains(objects, term.index)) objects.push_back(term.index);
  }
  for (const Condition& part : condition.parts) collect_objects(part, objects);
}

}  // namespace lpf::text
