#include "filters/model/formula_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "filters/logic/errors.hpp"

namespace lpf {
namespace {

constexpr std::size_t max_variables = 200;  // in scope at once
constexpr std::size_t max_either = 200;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

const Expression& name_of(const Expression& expression) {
  return expression.items.empty() ? expression : expression.items[0];
}

}  // namespace

bool is_reward(const Expression& fluent) {
  return is_one_of(fluent.head(), {"reward", "total-cost"});
}

void FormulaReader::fail(const Expression& at, std::string_view message) const {
  throw InputError(located(file_, at.place, message));
}

void FormulaReader::expected(const Expression& found, std::string_view what) const {
  fail(found, fmt::format("expected {}, found '{}'", what, found.text(40).substr(0, 100)));
}

void FormulaReader::unknown(const Expression& name, std::string_view what,
                            std::span<const std::string> known) const {
  fail(name,
       fmt::format("unknown {} '{}'{}", what, name.text(40).substr(0, 100), did_you_mean(name.word, known)));
}

void FormulaReader::refuse_numeric(const Expression& expression) const {
  const auto arguments = expression.arguments();
  const auto fluent =
      std::ranges::find_if(arguments, [](const Expression& item) { return !to_number(item.word); });
  fail(expression, fmt::format("the numeric fluent '{}' is not supported",
                               fluent == arguments.end() ? expression.head() : fluent->head()));
}

void FormulaReader::expect_arguments(const Expression& expression, std::size_t count) const {
  if (expression.arguments().size() == count) return;
  fail(expression, fmt::format("'{}' takes {} argument{}, not {}", expression.head(), count,
                               count == 1 ? "" : "s", expression.arguments().size()));
}

const std::string& FormulaReader::word(const Expression& expression, std::string_view what) const {
  if (expression.is_list()) expected(expression, what);
  return expression.word;
}

double FormulaReader::number(const Expression& expression, std::string_view what, double most) const {
  const auto value = to_number(expression.word);
  if (!value || *value < 0 || *value > most + sum_tolerance) expected(expression, what);
  return std::min(*value, most);
}

std::vector<FormulaReader::Branch> FormulaReader::branches(const Expression& expression) const {
  const auto arguments = expression.arguments();
  std::vector<Branch> found;
  double sum = 0;
  for (std::size_t i = 0; i < arguments.size(); i += 2) {
    sum += probability(arguments[i]);
    if (i + 1 == arguments.size())
      fail(arguments[i], fmt::format("nothing follows the probability '{}'", arguments[i].word));
    found.push_back({probability(arguments[i]), &arguments[i + 1]});
  }
  if (sum > 1 + sum_tolerance)
    fail(expression, fmt::format("the chances of this 'probabilistic' sum to {:.10g}, over 1", sum));
  return found;
}

Type FormulaReader::type(const Expression& at, std::string_view name) {
  if (const auto known = vocabulary_.type_names.find(name)) return *known;
  if (open_ == nullptr) unknown({std::string(name), {}, at.place}, "type", vocabulary_.type_names.all());
  open_->supertypes.emplace_back();
  return open_->type_names.add(name);
}

std::vector<FormulaReader::Typed> FormulaReader::typed_list(std::span<const Expression> items) {
  std::vector<Typed> typed;
  typed.reserve(items.size());
  std::size_t first_untyped = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string& name = word(items[i], "a name");
    // Word processors turn " - " into a longer dash, which would quietly declare the type as an object.
    for (const std::string_view dash : {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"}) {
      if (name.starts_with(dash)) expected(items[i], "a plain '-' before a type, not a typographic dash");
    }
    if (name[0] != '-') {
      typed.push_back({&items[i], {0}});
      continue;
    }
    Types types;
    if (name.size() > 1) {
      types.push_back(type(items[i], std::string_view(name).substr(1)));
    } else if (++i == items.size()) {
      fail(items[i - 1], "no type follows this '-'");
    } else if (items[i].head() == "either" && items[i].items.size() > 1) {
      if (items[i].arguments().size() > max_either)
        fail(items[i], fmt::format("this 'either' is past the limit of {} types", max_either));
      for (const Expression& part : items[i].arguments()) types.push_back(type(part, word(part, "a type")));
    } else {
      types.push_back(type(items[i], word(items[i], "a type")));
    }
    for (; first_untyped < typed.size(); ++first_untyped) typed[first_untyped].types = types;
  }
  return typed;
}

void FormulaReader::declare_objects(std::span<const Expression> items) {
  open_->object_names.reserve(items.size());
  open_->object_types.reserve(items.size());
  for (const auto& [name, types] : typed_list(items)) {
    if (name->word[0] == '?' || name->word[0] == ':') expected(*name, "an object");
    const Object object = open_->object_names.add(name->word);
    open_->object_types.resize(open_->object_names.size());
    open_->object_types[object].insert(open_->object_types[object].end(), types.begin(), types.end());
  }
}

std::vector<Variable> FormulaReader::variables(std::span<const Expression> items) {
  std::vector<Variable> found;
  for (auto& [name, types] : typed_list(items)) {
    if (name->word[0] != '?') expected(*name, "a variable such as ?x");
    const std::size_t slot = scope_.size() + found.size();
    if (slot >= max_variables)
      fail(*name, fmt::format("'{}' is past the limit of {} variables", name->word, max_variables));
    found.push_back({name->word, static_cast<std::uint32_t>(slot), std::move(types)});
  }
  return found;
}

std::vector<Variable> FormulaReader::bind(const Expression& list) {
  if (!list.is_list()) expected(list, "a list of variables");
  std::vector<Variable> found = variables(list.items);
  for (const Variable& variable : found) {
    if (std::ranges::count(found, variable.name, &Variable::name) > 1)
      fail(list, "'" + variable.name + "' is listed twice");
    bind(variable.name, {true, variable.slot});
  }
  return found;
}

Term FormulaReader::term(const Expression& expression) {
  const std::string& name = word(expression, "an object or a variable");
  if (name[0] == '?') {
    for (const auto& [bound, term] : std::views::reverse(scope_)) {
      if (bound == name) return term;
    }
    std::vector<std::string> known;
    known.reserve(scope_.size());
    for (const auto& entry : scope_) known.push_back(entry.first);
    unknown(expression, "variable", known);
  }
  if (const auto object = vocabulary_.object_names.find(name)) return {false, *object};
  if (!borrow) unknown(expression, "object", vocabulary_.object_names.all());
  return {false, borrow(expression)};
}

std::uint32_t FormulaReader::action(const Expression& call) const {
  const auto found = domain_.action_names.find(call.head());
  if (!found) unknown(name_of(call), "action", domain_.action_names.all());
  expect_arguments(call, domain_.actions[*found].parameters.size());
  return *found;
}

Condition FormulaReader::atom(const Expression& expression) {
  const auto predicate = domain_.predicate_names.find(expression.head());
  if (!predicate) unknown(name_of(expression), "predicate", domain_.predicate_names.all());
  expect_arguments(expression, domain_.predicates[*predicate].parameters.size());
  Condition result{.kind = Condition::Kind::atom, .index = *predicate};
  for (const Expression& argument : expression.arguments()) result.terms.push_back(term(argument));
  return result;
}

// A model may have a predicate called `do` or `increase`; applied to plain words, the predicate wins.
bool FormulaReader::is_keyword(const Expression& expression, std::string_view keyword) const {
  return expression.is_list() && expression.head() == keyword &&
         (!domain_.predicate_names.find(keyword) ||
          std::ranges::any_of(expression.arguments(), &Expression::is_list));
}

Condition FormulaReader::condition(const Expression& expression) {
  using Kind = Condition::Kind;
  if (!expression.is_list()) return atom(expression);
  const std::string_view head = expression.head();
  auto arguments = expression.arguments();
  Condition result;
  if (is_one_of(head, {"<", "<=", ">", ">="}) ||
      (head == "=" && std::ranges::any_of(arguments, &Expression::is_list))) {
    refuse_numeric(expression);
  }
  if (head == "=") {
    expect_arguments(expression, 2);
    return {.kind = Kind::equal, .terms = {term(arguments[0]), term(arguments[1])}};
  }
  if (head == "forall" || is_keyword(expression, "exists")) {
    expect_arguments(expression, 2);
    result = {.kind = head == "forall" ? Kind::forall : Kind::exists, .variables = bind(arguments[0])};
    arguments = arguments.last(1);
  } else if (head == "not") {
    expect_arguments(expression, 1);
    result.kind = Kind::negation;
  } else if (head == "imply") {
    expect_arguments(expression, 2);
    result.kind = Kind::disjunction;
    result.parts.push_back({.kind = Kind::negation});
    result.parts[0].parts.push_back(condition(arguments[0]));
    arguments = arguments.last(1);
  } else if (head == "or") {
    result.kind = Kind::disjunction;
  } else if (is_keyword(expression, "exactly") && !arguments.empty()) {
    const double count = number(arguments[0], "a whole number", 1e9);
    if (count != std::floor(count)) expected(arguments[0], "a whole number");
    result = {.kind = Kind::exactly, .index = static_cast<std::uint32_t>(count)};
    arguments = arguments.subspan(1);
  } else if (head != "and" && !expression.items.empty()) {
    return atom(expression);
  }
  result.parts.reserve(arguments.size());
  for (const Expression& part : arguments) result.parts.push_back(condition(part));
  unbind(result.variables.size());
  return result;
}

void FormulaReader::constraints(const Expression& expression, std::vector<Condition>& found) {
  for (const Expression& item : expression.arguments()) {
    if (item.head() == "and") {
      constraints(item, found);
    } else if (item.head() == "forall") {
      expect_arguments(item, 2);
      Condition all{.kind = Condition::Kind::forall, .variables = bind(item.items[1]), .parts = {{}}};
      constraints({.items = {item.items[0], item.items[2]}}, all.parts[0].parts);
      unbind(all.variables.size());
      found.push_back(std::move(all));
    } else if (item.head() == "always") {
      expect_arguments(item, 1);
      found.push_back(condition(item.items[1]));
    } else {
      expected(item, "(always FORMULA), the one kind of constraint");
    }
  }
}

Effect FormulaReader::choice(const Expression& expression) {
  std::vector<Branch> found;
  if (expression.head() == "probabilistic") {
    found = branches(expression);
  } else {
    const double share = 1 / static_cast<double>(std::max<std::size_t>(1, expression.arguments().size()));
    for (const Expression& part : expression.arguments()) found.push_back({share, &part});
  }
  Effect result{.kind = Effect::Kind::choice};
  result.parts.reserve(found.size());
  for (const auto& [chance, part] : found) {
    result.parts.push_back(effect(*part));
    result.chances.push_back(chance);
    result.labels.push_back(
        (result.parts.back().kind == Effect::Kind::call ? part->items[1] : *part).text(80));
  }
  return result;
}

Effect FormulaReader::effect(const Expression& expression) {
  using Kind = Effect::Kind;
  const std::string_view head = expression.is_list() ? expression.head() : "";
  const auto arguments = expression.arguments();
  Effect result;
  if (head == "and" || (expression.is_list() && expression.items.empty())) {
    result.parts.reserve(arguments.size());
    for (const Expression& part : arguments) result.parts.push_back(effect(part));
  } else if (head == "when") {
    expect_arguments(expression, 2);
    result = {.kind = Kind::when, .condition = condition(arguments[0])};
    result.parts.push_back(effect(arguments[1]));
  } else if (head == "forall") {
    expect_arguments(expression, 2);
    result = {.kind = Kind::forall, .variables = bind(arguments[0])};
    result.parts.push_back(effect(arguments[1]));
    unbind(result.variables.size());
  } else if (head == "probabilistic" || head == "oneof") {
    result = choice(expression);
  } else if (is_keyword(expression, "do")) {
    expect_arguments(expression, 1);
    result = {.kind = Kind::call, .index = action(arguments[0])};
    for (const Expression& argument : arguments[0].arguments()) result.terms.push_back(term(argument));
  } else if (is_one_of(head, {"increase", "decrease", "assign", "scale-up", "scale-down"}) &&
             is_keyword(expression, head)) {
    expect_arguments(expression, 2);
    if (!is_reward(arguments[0])) refuse_numeric(expression);
  } else {
    if (head == "not") expect_arguments(expression, 1);
    Condition literal = atom(head == "not" ? arguments[0] : expression);
    result = {.kind = head == "not" ? Kind::remove : Kind::add,
              .index = literal.index,
              .terms = std::move(literal.terms)};
  }
  return result;
}

}  // namespace lpf
