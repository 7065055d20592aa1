#include "filters/model/problem_reader.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <numeric>

#include "filters/logic/errors.hpp"
#include "filters/model/formula_reader.hpp"
#include "filters/model/grounder.hpp"
#include "filters/model/net_atoms.hpp"

namespace lpf {
namespace {

constexpr std::size_t max_memberships = 20'000'000;  // of objects in types

Fact to_fact(std::uint32_t predicate, std::span<const Term> terms) {
  return {predicate, Binding().of(terms)};
}

double count_words(const Expression& expression) {
  double words = 1;
  for (const Expression& part : expression.arguments()) words += count_words(part);
  return words;
}

class ProblemReader {
 public:
  ProblemReader(std::shared_ptr<const Domain> domain, std::string_view file)
      : model_{.domain = std::move(domain),
               .file = std::string(file),
               .vocabulary = model_.domain->vocabulary},
        reader_(file, *model_.domain, model_.vocabulary, &model_.vocabulary) {
    model_.constraints = model_.domain->constraints;
    model_.prior.facts.resize(model_.domain->predicates.size());
    for (const Predicate& predicate : model_.domain->predicates)
      model_.is_static.push_back(!predicate.changed);
  }

  Model read(const Expression& definition, const std::optional<Source>& net) {
    model_.name = definition.items[1].items[1].word;
    model_.init_place = definition.place;
    const auto sections = definition.arguments().subspan(1);
    for (const Expression& section : sections) declare(section);
    check_borrowed_objects();
    list_members(definition);
    for (const Expression& section : sections) {
      if (section.head() == ":constraints") reader_.constraints(section, model_.constraints);
      if (section.head() != ":init") continue;
      model_.init_place = section.place;
      for (const Expression& item : section.arguments()) {
        words_ += expanded_words(item);
        if (words_ > max_words) {
          reader_.fail(item,
                       fmt::format("'{}' takes :init past the limit of {} words", item.head(), max_words));
        }
        read_item(item);
      }
    }
    model_.members.resize(model_.vocabulary.type_names.size());
    group_chances();
    check_plain_facts();
    if (net) {
      const absl::flat_hash_set<Fact> uncertain(uncertain_.begin(), uncertain_.end());
      attach_net(model_, *net, [&](const Fact& fact) { return is_plain(fact) || uncertain.contains(fact); });
    }
    return std::move(model_);
  }

 private:
  void declare(const Expression& section) {
    const std::vector<std::string> known{":domain",      ":requirements", ":objects",     ":init",
                                         ":constraints", ":goal",         ":goal-reward", ":metric",
                                         ":hidden",      ":horizon",      ":discount"};
    if (!section.is_list() || section.head().empty())
      reader_.expected(section, "a section such as (:init ...)");
    if (!std::ranges::contains(known, section.head()))
      reader_.unknown(section.items[0], "or unsupported section", known);
    if (section.head() == ":objects") reader_.declare_objects(section.arguments());
  }

  void check_borrowed_objects() const {
    const Vocabulary& vocabulary = model_.vocabulary;
    for (const auto& [object, place] : model_.domain->borrowed_objects) {
      if (!vocabulary.object_types[object].empty()) continue;
      std::vector<std::string> declared;
      for (Object other = 0; other < vocabulary.object_names.size(); ++other) {
        if (!vocabulary.object_types[other].empty()) declared.push_back(vocabulary.object_names[other]);
      }
      const std::string& name = vocabulary.object_names[object];
      throw InputError(located(model_.domain->file, place,
                               fmt::format("unknown object '{}'{}", name, did_you_mean(name, declared))));
    }
  }

  void list_members(const Expression& definition) {
    const Vocabulary& vocabulary = model_.vocabulary;
    model_.members.resize(vocabulary.type_names.size());
    std::vector<Type> open;
    std::size_t memberships = 0;
    for (Object object = 0; object < vocabulary.object_names.size(); ++object) {
      open.assign(vocabulary.object_types[object].begin(), vocabulary.object_types[object].end());
      open.push_back(0);
      while (!open.empty()) {
        const Type type = open.back();
        open.pop_back();
        if (++memberships > max_memberships) {
          reader_.fail(definition, fmt::format("'{}' is past the limit of {} pairs of an object and a type",
                                               vocabulary.object_names[object], max_memberships));
        }
        if (!model_.members[type].empty() && model_.members[type].back() == object) continue;
        model_.members[type].push_back(object);
        open.insert(open.end(), vocabulary.supertypes[type].begin(), vocabulary.supertypes[type].end());
      }
    }
  }

  Fact fact(const Expression& atom) {
    const Condition condition = reader_.atom(atom);
    return to_fact(condition.index, condition.terms);
  }

  void note_uncertain(const Fact& fact) {
    model_.is_static[fact.predicate] = false;
    uncertain_.push_back(fact);
  }

  // The atoms of such a formula become unknown, so they have to be spelt out.
  Condition open_formula(const Expression& expression) {
    Condition condition = reader_.condition(expression);
    note_open(condition, expression);
    return condition;
  }

  void note_open(const Condition& condition, const Expression& at) {
    if (!condition.variables.empty())
      reader_.fail(at, "a quantifier cannot stand here; put 'forall' around the item, or use :constraints");
    if (condition.kind == Condition::Kind::atom) note_uncertain(to_fact(condition.index, condition.terms));
    for (const Condition& part : condition.parts) note_open(part, at);
  }

  void note_drawn(const Effect& effect, const Expression& at) {
    using Kind = Effect::Kind;
    if (effect.kind == Kind::when || effect.kind == Kind::call)
      reader_.fail(at, "'when' and 'do' cannot stand in :init");
    if (effect.kind == Kind::add) {
      model_.is_static[effect.index] = false;
      if (std::ranges::none_of(effect.terms, &Term::variable))
        uncertain_.push_back(to_fact(effect.index, effect.terms));
    }
    for (const Effect& part : effect.parts) note_drawn(part, at);
  }

  // Worked out beforehand, so that a `forall` of a billion bindings is refused at once.
  double expanded_words(const Expression& item) {
    const bool forall = item.head() == "forall" && item.items.size() == 3;
    if (!forall) {
      double words = 1;
      for (const Expression& part : item.arguments())
        words += item.head() == "and" ? expanded_words(part) : count_words(part);
      return words;
    }
    double words = expanded_words(item.items[2]);
    const std::vector<Variable> variables = reader_.variables(item.items[1].items);
    model_.members.resize(model_.vocabulary.type_names.size());
    for (const Variable& variable : variables)
      words *= std::max<std::size_t>(1, model_.candidates(variable).size());
    return words;
  }

  void read_forall(std::span<const Variable> variables, const Expression& item) {
    if (variables.empty()) return read_item(item);
    for (const Object object : model_.candidates(variables[0])) {
      reader_.bind(variables[0].name, {false, object});
      read_forall(variables.subspan(1), item);
      reader_.unbind(1);
    }
  }

  void read_item(const Expression& item) {
    Prior& prior = model_.prior;
    const auto arguments = item.arguments();
    const bool is_atom = model_.domain->predicate_names.find(item.head()) &&
                         std::ranges::none_of(arguments, &Expression::is_list);
    const std::string_view head = is_atom || !item.is_list() ? "" : item.head();
    if (head == "and" || (item.is_list() && item.items.empty())) {
      for (const Expression& part : arguments) read_item(part);
    } else if (head == "forall") {
      reader_.expect_arguments(item, 2);
      if (!arguments[0].is_list()) reader_.expected(arguments[0], "a list of variables");
      read_forall(reader_.variables(arguments[0].items), arguments[1]);
    } else if (head == "not") {
      reader_.expect_arguments(item, 1);
      prior.denied.push_back(fact(arguments[0]));
      denied_.emplace(prior.denied.back(), &item);
    } else if (head == "unknown") {
      for (const Expression& part : arguments) prior.unknown.push_back(open_formula(part));
    } else if (head == "oneof") {
      Condition rule{.kind = Condition::Kind::exactly, .index = 1};
      rule.parts.reserve(arguments.size());
      for (const Expression& part : arguments) rule.parts.push_back(open_formula(part));
      prior.rules.push_back(std::move(rule));
    } else if (head == "or" || head == "imply" || head == "exactly") {
      prior.rules.push_back(open_formula(item));
    } else if (head == "probabilistic") {
      prior.draws.push_back(reader_.effect(item));
      note_drawn(prior.draws.back(), item);
    } else if (head == "cpt") {
      read_chance(item);
    } else if (head == "multi") {
      multis_.emplace_back(&item, std::vector<Fact>());
      for (const Expression& part : arguments) multis_.back().second.push_back(fact(part));
    } else if (head == "factor") {
      reader_.expect_arguments(item, 2);
      prior.factors.push_back(
          {reader_.condition(arguments[1]), reader_.number(arguments[0], "a weight of 0 or more", 1e300)});
    } else if (head == "=") {
      if (arguments.empty() || !is_reward(arguments[0])) reader_.refuse_numeric(item);
    } else {
      const Fact plain = fact(item);
      prior.facts[plain.predicate].add(plain.arguments);
    }
  }

  void read_chance(const Expression& item) {
    if (!item.arguments().empty()) note_uncertain(fact(item.items[1]));
    reader_.expect_arguments(item, 2);
    const Fact atom = fact(item.items[1]);
    if (!chance_of_.emplace(atom, model_.prior.chances.size()).second) {
      reader_.fail(item, fmt::format("'{}' is given two chances", model_.write(atom)));
    }
    model_.prior.chances.push_back({{atom}, {reader_.probability(item.items[2])}});
  }

  void group_chances() {
    std::vector<Prior::Chance>& chances = model_.prior.chances;
    for (auto& [item, facts] : multis_) {
      Prior::Chance group{std::move(facts), {}};
      for (const Fact& member : group.facts) {
        const auto found = chance_of_.extract(member);
        if (!found)
          reader_.fail(*item, fmt::format("'{}' needs a 'cpt', and may stand in one 'multi' only",
                                          model_.write(member)));
        group.chances.push_back(chances[found.mapped()].chances[0]);
        chances[found.mapped()].facts.clear();
      }
      const double sum = std::accumulate(group.chances.begin(), group.chances.end(), 0.0);
      if (sum == 0) reader_.fail(*item, "the chances of this 'multi' are all 0");
      for (double& chance : group.chances) chance /= sum;
      chances.push_back(std::move(group));
    }
    std::erase_if(chances, [](const Prior::Chance& chance) { return chance.facts.empty(); });
  }

  [[nodiscard]] bool is_plain(const Fact& fact) const {
    return denied_.contains(fact) || model_.prior.facts[fact.predicate].find(fact.arguments);
  }

  void check_plain_facts() const {
    for (const Fact& fact : model_.prior.denied) {
      if (model_.prior.facts[fact.predicate].find(fact.arguments)) {
        reader_.fail(*denied_.at(fact),
                     fmt::format("'{}' is stated as both true and false", model_.write(fact)));
      }
    }
  }

  Model model_;
  FormulaReader reader_;
  double words_ = 0;
  std::vector<Fact> uncertain_;
  absl::flat_hash_map<Fact, const Expression*> denied_;
  absl::flat_hash_map<Fact, std::size_t> chance_of_;
  std::vector<std::pair<const Expression*, std::vector<Fact>>> multis_;
};

}  // namespace

Model read_problem(std::shared_ptr<const Domain> domain, std::string_view file, const Expression& definition,
                   const std::optional<Source>& net) {
  return ProblemReader(std::move(domain), file).read(definition, net);
}

}  // namespace lpf
