// A change to objects that are not arguments is read in the first of three ways that fits:
//   a sweep        when it happens, it happens to all that meet a condition: the items in a briefcase
//   alternatives   never to two at once: a die shows one face, and the faces are constants
//   scattered      each object draws for itself: every machine of a network may fail
#include "filters/model/learning/effect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "filters/logic/errors.hpp"
#include "filters/model/learning/changes.hpp"

namespace lpf::learning {
namespace {

constexpr std::size_t most_bindings = 100'000;  // of the quantified variables, and rows of their table
constexpr std::size_t most_alternatives = 500;

// Further variables around an effect.
struct Quantifier {
  Scope scope;
  std::string declarations;
  std::vector<Tuple> bindings = {{}};
};

// Rules together with what their numbers stand for.
struct Theory {
  std::vector<Pattern> contexts;
  std::vector<std::string> changes;
  std::vector<Rule> rules;
};

class EffectLearner {
 public:
  EffectLearner(const Experience& experience, Scope& scope, std::span<const Instance> executions)
      : experience_(experience), scope_(scope), steps_(executions), arity_(scope.names.size()) {}

  std::vector<EffectPart> learn() {
    std::vector<Literal> plain;
    std::vector<std::pair<std::string, Column>> sweeps;
    std::map<std::vector<Range>, std::vector<Change>> scattered;
    for (const Change& change : find_changes(experience_, steps_)) {
      const std::size_t further = change.further_variables();
      if (auto sweep = further > 0 ? as_sweep(change) : std::nullopt) {
        sweeps.push_back(std::move(*sweep));
      } else if (!change.several && change.fillers.size() <= most_alternatives) {
        for (const Tuple& filler : change.fillers) plain.push_back(with_constants(change.literal, filler));
      } else {
        scattered[ranges_of(change)].push_back(change);
      }
    }
    std::vector<EffectPart> parts = write(scope_, theorise(scope_, steps_, plain, sweeps));
    for (const auto& [ranges, changes] : scattered) {
      const Quantifier quantifier = quantify(changes[0]);
      std::vector<Literal> literals;
      for (const Change& change : changes) literals.push_back(change.literal);
      const Theory theory = theorise(quantifier.scope, expand(quantifier, steps_), literals);
      for (const EffectPart& part : write(quantifier.scope, theory)) {
        parts.push_back({fmt::format("(forall ({}) {})", quantifier.declarations, part.text), part.cases});
      }
    }
    return parts;
  }

 private:
  Literal with_constants(const Literal& literal, const Tuple& filler) {
    std::vector<Argument> values;
    for (const Object object : filler) values.push_back({true, object});
    Literal result = substitute(literal, arity_, values);
    for (const Argument argument : result.pattern.arguments) {
      if (argument.constant) scope_.constants.insert(argument.index);
    }
    return result;
  }

  // The argument of the change's predicate in which a further variable stands.
  [[nodiscard]] std::size_t slot_of(const Change& change, std::size_t further) const {
    const auto& arguments = change.literal.pattern.arguments;
    const Argument variable{false, static_cast<std::uint32_t>(arity_ + further)};
    return std::ranges::find(arguments, variable) - arguments.begin();
  }

  [[nodiscard]] std::vector<Range> ranges_of(const Change& change) const {
    std::vector<Range> ranges(change.further_variables());
    for (std::size_t v = 0; v < ranges.size(); ++v) {
      ranges[v] = experience_.slots[change.literal.pattern.predicate][slot_of(change, v)];
    }
    return ranges;
  }

  [[nodiscard]] Quantifier quantify(const Change& change) const {
    const Domain& domain = experience_.signature;
    const std::uint32_t predicate = change.literal.pattern.predicate;
    Quantifier quantifier{scope_};
    std::vector<std::string> declarations;
    for (const Range& range : ranges_of(change)) {
      if (quantifier.bindings.size() * range.size() > most_bindings) {
        throw InputError(
            fmt::format("an effect on '{}' ranges over more than {} atoms, which is past the limit",
                        domain.predicate_names[predicate], most_bindings));
      }
      std::string name = "?x";
      for (int n = 2; std::ranges::contains(quantifier.scope.names, name); ++n) name = fmt::format("?x{}", n);
      const Variable& like = domain.predicates[predicate].parameters[slot_of(change, declarations.size())];
      declarations.push_back(declaration(domain.vocabulary, name, like.types));
      quantifier.scope.names.push_back(name);
      quantifier.scope.ranges.push_back(range);
      std::vector<Tuple> longer;
      for (const Tuple& binding : quantifier.bindings) {
        for (const Object object : range) longer.emplace_back(binding).push_back(object);
      }
      quantifier.bindings = std::move(longer);
    }
    quantifier.declarations = fmt::to_string(fmt::join(declarations, " "));
    return quantifier;
  }

  static std::vector<Instance> expand(const Quantifier& quantifier, std::span<const Instance> steps) {
    std::vector<Instance> rows;
    for (const Instance& step :
         steps.first(std::min(steps.size(), most_bindings / quantifier.bindings.size()))) {
      for (const Tuple& binding : quantifier.bindings) {
        Tuple& longer = rows.emplace_back(step).binding;
        longer.insert(longer.end(), binding.begin(), binding.end());
      }
    }
    return rows;
  }

  // A change to one of the action's arguments belongs to that parameter, and one to a declared constant
  // to that constant. Other literals that happen to spell the same atom get no credit for it.
  [[nodiscard]] Truth made(const Literal& literal, const Instance& row) const {
    const Truth result = was_made(experience_, literal, row);
    const auto taken = [&](Argument argument) {
      if (!argument.constant && argument.index < arity_) return false;
      const Object object = argument.constant ? argument.index : row.binding[argument.index];
      return std::count(row.binding.begin(), row.binding.begin() + arity_, object) > 0 ||
             (!argument.constant && object < experience_.constant_count);
    };
    return result == Truth::yes && std::ranges::any_of(literal.pattern.arguments, taken) ? Truth::no : result;
  }

  // Going from a room to itself deletes an atom and adds it back, which hides the delete.
  static bool overridden(const Literal& literal, std::span<const Literal> others, const Instance& row) {
    const auto coincide = [&](Argument a, Argument b) {
      return a == b || (!a.constant && !b.constant && row.binding[a.index] == row.binding[b.index]);
    };
    const Pattern& deleted = literal.pattern;
    return !literal.positive && std::ranges::any_of(others, [&](const Literal& other) {
      return other.positive && other.pattern.predicate == deleted.predicate && other.pattern != deleted &&
             std::ranges::equal(other.pattern.arguments, deleted.arguments, coincide);
    });
  }

  [[nodiscard]] Theory theorise(const Scope& scope, std::span<const Instance> rows,
                                std::span<const Literal> literals,
                                std::span<const std::pair<std::string, Column>> sweeps = {}) const {
    Theory theory;
    Cases cases;
    std::vector<Pattern> patterns = patterns_over(experience_, scope);
    std::ranges::move(neighbour_patterns(experience_, scope), std::back_inserter(patterns));
    for (const Pattern& pattern : patterns) {
      Column column;
      for (const Instance& row : rows) column.push_back(value_before(experience_, pattern, row));
      if (!std::ranges::contains(column, Truth::yes) || !std::ranges::contains(column, Truth::no)) continue;
      theory.contexts.push_back(pattern);
      cases.contexts.push_back(std::move(column));
    }
    for (std::size_t i = 0; i < literals.size(); ++i) {
      theory.changes.push_back(to_text(experience_, scope, literals[i]));
      Column& column = cases.changes.emplace_back();
      for (const Instance& row : rows) {
        column.push_back(overridden(literals[i], literals, row) ? Truth::unknown : made(literals[i], row));
      }
      for (std::size_t j = 0; j < i; ++j) {
        if (literals[j].pattern == literals[i].pattern) cases.rivals.emplace_back(j, i);
      }
    }
    for (const auto& [text, column] : sweeps) {
      theory.changes.push_back(text);
      cases.changes.push_back(column);
    }
    theory.rules = learn_rules(cases);
    return theory;
  }

  // The sweep as text, and whether each step made it.
  [[nodiscard]] std::optional<std::pair<std::string, Column>> as_sweep(const Change& change) const {
    const Quantifier quantifier = quantify(change);
    const Theory theory = theorise(quantifier.scope, expand(quantifier, change.steps), {&change.literal, 1});
    if (theory.rules.empty() || !std::ranges::all_of(theory.rules, &Rule::certain)) return std::nullopt;
    const auto covered = [&](const Instance& row) {
      return std::ranges::any_of(theory.rules, [&](const Rule& rule) {
        return std::ranges::all_of(rule.when, [&](const auto& test) {
          return value_before(experience_, theory.contexts[test.first], row) == truth(test.second);
        });
      });
    };
    Column column;
    for (const Instance& step : steps_) {
      Truth& swept = column.emplace_back(Truth::unknown);
      for (const Instance& row : expand(quantifier, {&step, 1})) {
        if (swept == Truth::unknown && covered(row)) swept = made(change.literal, row);
      }
    }
    std::vector<std::string> parts;
    for (const EffectPart& part : write(quantifier.scope, theory)) parts.push_back(part.text);
    return std::pair(fmt::format("(forall ({}) {})", quantifier.declarations, conjunction(parts)), column);
  }

  static std::string write_outcomes(const Theory& theory, const Rule& rule) {
    // Rounding the running total keeps the sum from passing 1.
    constexpr double precision = 1e4;
    double total = 0;
    double written = 0;
    std::string choice = "(probabilistic";
    for (const Outcome& outcome : rule.outcomes) {
      std::vector<std::string> changes;
      changes.reserve(outcome.changes.size());
      for (const std::size_t change : outcome.changes) changes.push_back(theory.changes[change]);
      if (rule.certain()) return conjunction(changes);
      total += outcome.chance;
      const double reached = std::round(total * precision);
      choice += fmt::format(" {:.4f} {}", (reached - written) / precision, conjunction(changes));
      written = reached;
    }
    return choice + ")";
  }

  [[nodiscard]] std::vector<EffectPart> write(const Scope& scope, const Theory& theory) const {
    std::vector<EffectPart> parts;
    for (const Rule& rule : theory.rules) {
      std::vector<std::string> tests;
      tests.reserve(rule.when.size());
      for (const auto& [context, value] : rule.when) {
        tests.push_back(to_text(experience_, scope, {theory.contexts[context], value}));
      }
      const std::string effect = write_outcomes(theory, rule);
      parts.push_back(
          {tests.empty() ? effect : fmt::format("(when {} {})", conjunction(tests), effect), rule.cases});
    }
    return parts;
  }

  const Experience& experience_;
  Scope& scope_;
  std::span<const Instance> steps_;
  std::size_t arity_;
};

}  // namespace

std::vector<EffectPart> learn_effect(const Experience& experience, Scope& scope,
                                     std::span<const Instance> executions) {
  return EffectLearner(experience, scope, executions).learn();
}

}  // namespace lpf::learning
