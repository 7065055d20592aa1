#include "filters/model/prior_steps.hpp"

#include <algorithm>
#include <map>

#include "filters/model/step_builder.hpp"

namespace lpf {
namespace {

class PriorGrounder {
 public:
  explicit PriorGrounder(Grounder& grounder)
      : grounder_(grounder),
        prior_(grounder.model.prior),
        atoms_(grounder.atoms),
        enforced_(prior_.rules.size()) {}

  Step draws() {
    StepBuilder step(grounder_);
    for (std::uint32_t predicate = 0; predicate < prior_.facts.size(); ++predicate) {
      for (std::uint32_t row = 0;
           !grounder_.model.is_static[predicate] && row < prior_.facts[predicate].size(); ++row) {
        step.add(atoms_.intern({predicate, prior_.facts[predicate][row]}), always);
      }
    }
    for (const Effect& draw : prior_.draws) {
      Binding none;
      step.apply(draw, none, always);
    }
    for (const Prior::Chance& chance : prior_.chances) {
      const std::vector<Formula> picks = step.choose(chance.chances);
      for (std::size_t i = 0; i < chance.facts.size(); ++i)
        step.add(atoms_.intern(chance.facts[i]), picks[i]);
    }
    for (const Fact& fact : prior_.denied) atoms_.intern(fact);
    settled_.assign(atoms_.size(), true);
    open_atoms(step);
    return step.finish(true);
  }

  Step node(const Prior::Node& node) {
    StepBuilder step(grounder_);
    // Only one row applies at a time, so equal rows can share a choice.
    std::map<std::vector<double>, std::vector<Formula>> picks;
    const std::vector<Formula> values = select_row(node.net, 0, 0, [&](const std::vector<double>& row) {
      const auto [entry, added] = picks.try_emplace(row);
      if (added) entry->second = step.choose(row);
      return entry->second;
    });
    std::vector<Formula>& states = states_.emplace_back(node.facts.size());
    const bool two_states = states.size() == 2 && !(node.facts[0] && node.facts[1]);
    const std::size_t implied = node.facts[0] ? 1 : 0;
    for (std::size_t state = 0; state < states.size(); ++state) {
      if (two_states && state == implied) continue;
      const Atom atom = node.facts[state] ? atoms_.intern(*node.facts[state]) : atoms_.add_hidden();
      step.add(atom, values[state]);
      states[state] = grounder_.formulas.atom(atom);
    }
    if (two_states) states[implied] = !states[1 - implied];
    Step finished = step.finish(true);
    finished.one_variable = true;
    return finished;
  }

  Step evidence() {
    StepBuilder step(grounder_);
    Binding none;
    for (const std::size_t rule : rule_order_) {
      if (!enforced_[rule]) step.require(grounder_.condition(prior_.rules[rule], none));
    }
    for (const Condition& constraint : grounder_.model.constraints)
      step.require(grounder_.condition(constraint, none));
    for (const auto& [condition, weight] : prior_.factors)
      step.weigh(grounder_.condition(condition, none), weight, 1);
    return step.finish();
  }

 private:
  void collect_atoms(const Condition& condition, std::vector<Atom>& found) {
    if (condition.kind == Condition::Kind::atom)
      found.push_back(atoms_.intern({condition.index, Binding().of(condition.terms)}));
    for (const Condition& part : condition.parts) collect_atoms(part, found);
  }

  // Atoms are drawn breadth first along the rules, so those that constrain each other are neighbours.
  void open_atoms(StepBuilder& step) {
    std::size_t mentions = prior_.unknown.size();
    for (const Condition& rule : prior_.rules) mentions += rule.parts.size();
    atoms_.reserve(mentions);
    std::vector<std::vector<Atom>> atoms_of(prior_.rules.size());
    for (std::size_t rule = 0; rule < atoms_of.size(); ++rule)
      collect_atoms(prior_.rules[rule], atoms_of[rule]);
    std::vector<Atom> unknown;
    for (const Condition& condition : prior_.unknown) collect_atoms(condition, unknown);
    settled_.resize(atoms_.size());
    std::vector<absl::InlinedVector<std::uint32_t, 2>> rules_of(atoms_.size());
    for (std::size_t rule = 0; rule < atoms_of.size(); ++rule) {
      for (const Atom atom : atoms_of[rule]) rules_of[atom].push_back(rule);
    }
    std::vector<bool> queued(atoms_of.size());
    const auto queue = [&](std::size_t rule) {
      if (!queued[rule]) rule_order_.push_back(rule);
      queued[rule] = true;
    };
    for (std::size_t root = 0, next = 0; root < atoms_of.size(); ++root) {
      for (queue(root); next < rule_order_.size(); ++next) {
        for (const Atom atom : atoms_of[rule_order_[next]]) {
          for (const std::size_t rule : rules_of[atom]) {
            if (!settled_[atom] && is_plain_oneof(prior_.rules[rule])) open_group(step, rule, atoms_of[rule]);
            queue(rule);
          }
          rules_of[atom].clear();
          open_alone(step, atom);
        }
      }
    }
    for (const Atom atom : unknown) open_alone(step, atom);
  }

  static bool is_plain_oneof(const Condition& rule) {
    return rule.kind == Condition::Kind::exactly && rule.index == 1 &&
           std::ranges::all_of(rule.parts,
                               [](const Condition& part) { return part.kind == Condition::Kind::atom; });
  }

  // A `oneof` is one many-valued choice. If some members are settled elsewhere, one more value stands
  // for "none of the rest" and the rule remains as evidence, which keeps all solutions equally likely.
  void open_group(StepBuilder& step, std::size_t rule, const std::vector<Atom>& members) {
    std::vector<Atom> free;
    for (const Atom atom : members) {
      if (!settled_[atom]) free.push_back(atom);
      settled_[atom] = true;
    }
    enforced_[rule] = free.size() == members.size();
    const std::size_t values = free.size() + (enforced_[rule] ? 0 : 1);
    const std::vector<Formula> picks = step.choose(std::vector(values, 1 / static_cast<double>(values)));
    for (std::size_t i = 0; i < free.size(); ++i) step.add(free[i], picks[i]);
  }

  void open_alone(StepBuilder& step, Atom atom) {
    if (!settled_[atom]) step.add(atom, step.choose({0.5, 0.5})[0]);
    settled_[atom] = true;
  }

  // For each state of a node, a decision tree over its parents that ends in the rows' choices.
  std::vector<Formula> select_row(
      const NetNode& node, std::size_t parent, std::size_t row,
      absl::FunctionRef<std::vector<Formula>(const std::vector<double>&)> choose) {
    if (parent == node.parents.size()) return choose(node.rows[row]);
    const std::vector<Formula>& tests = states_[node.parents[parent]];
    std::vector<std::vector<Formula>> cases(node.states.size());
    for (std::size_t value = 0; value < tests.size(); ++value) {
      const std::vector<Formula> below = select_row(node, parent + 1, row * tests.size() + value, choose);
      for (std::size_t state = 0; state < cases.size(); ++state) {
        cases[state].push_back(grounder_.formulas.both(tests[value], below[state]));
      }
    }
    std::vector<Formula> values;
    values.reserve(cases.size());
    for (const std::vector<Formula>& options : cases) values.push_back(grounder_.formulas.any(options));
    return values;
  }

  Grounder& grounder_;
  const Prior& prior_;
  Atoms& atoms_;
  std::vector<bool> settled_;   // by atom
  std::vector<bool> enforced_;  // by rule: a choice makes it hold
  std::vector<std::size_t> rule_order_;
  std::vector<std::vector<Formula>> states_;  // by node: that it is in each state
};

}  // namespace

void ground_prior(Grounder& grounder, const std::function<void(Step)>& take) {
  PriorGrounder prior(grounder);
  take(prior.draws());
  for (const Prior::Node& node : grounder.model.prior.nodes) take(prior.node(node));
  take(prior.evidence());
}

}  // namespace lpf
