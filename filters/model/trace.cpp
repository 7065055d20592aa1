#include "filters/model/trace.hpp"

#include <fmt/format.h>

#include <map>

#include "filters/logic/errors.hpp"
#include "filters/model/formula_reader.hpp"

namespace lpf {
namespace {

// LPG writes a duration as [D:1.0; C:0.1], the rest of which is a comment.
bool is_timing(std::string_view word) {
  if (word.starts_with("[d:")) word.remove_prefix(3);
  return word.find_first_not_of("0123456789.:[]") == std::string_view::npos;
}

std::string type_names(const Model& model, const Variable& variable) {
  std::vector<std::string> names;
  names.reserve(variable.types.size());
  for (const Type type : variable.types) names.push_back(model.vocabulary.type_names[type]);
  return fmt::format("{}", fmt::join(names, " or "));
}

class CallReader {
 public:
  CallReader(const Model& model, FormulaReader& reader) : model_(model), reader_(reader) {}

  TraceItem::Call read(const Expression& expression, double chance) {
    TraceItem::Call call{.chance = chance, .action = reader_.action(expression)};
    const std::vector<Variable>& parameters = model_.domain->actions[call.action].parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Expression& argument = expression.items[i + 1];
      if (argument.word.starts_with('?')) {
        call.arguments.push_back(unknown(argument, parameters[i], call));
        continue;
      }
      call.arguments.push_back(reader_.term(argument));
      if (!model_.fits(call.arguments.back().index, parameters[i])) {
        reader_.fail(argument, fmt::format("'{}' is not of the type {}", argument.word,
                                           type_names(model_, parameters[i])));
      }
    }
    return call;
  }

  // Only after all calls are read, since each use of an unknown narrows its type.
  void list_candidates(TraceItem::Call& call) const {
    for (const Variable& unknown : call.unknowns) call.candidates.push_back(candidates_.at(unknown.name));
  }

 private:
  Term unknown(const Expression& argument, const Variable& parameter, TraceItem::Call& call) {
    std::vector<Object>& objects =
        candidates_.try_emplace(argument.word, model_.candidates(parameter)).first->second;
    std::erase_if(objects, [&](Object object) { return !model_.fits(object, parameter); });
    if (objects.empty())
      reader_.fail(argument, fmt::format("no object has the type that '{}' needs", argument.word));
    const auto slot = static_cast<std::uint32_t>(
        std::ranges::find(call.unknowns, argument.word, &Variable::name) - call.unknowns.begin());
    if (slot == call.unknowns.size()) call.unknowns.push_back({argument.word, slot, parameter.types});
    return {true, slot};
  }

  const Model& model_;
  FormulaReader& reader_;
  std::map<std::string, std::vector<Object>> candidates_;
};

}  // namespace

std::optional<Expression> next_trace_item(ExpressionReader& reader, std::string_view file) {
  std::optional<Expression> item = reader.next();
  while (item && !item->is_list() && is_timing(item->word)) {
    std::optional<Expression> after = reader.next();
    // A bare number may count the item after it. Others are likelihoods whose ')' came too early.
    if (to_number(item->word) && (!after || after->place.line != item->place.line || to_number(after->word)))
      break;
    item = std::move(after);
  }
  if (item && item->head().empty())
    throw InputError(located(file, item->place,
                             "expected (ACTION ...) or (:observe ...), found '" + item->text(40) + "'"));
  if (item && !item->is_list()) {
    throw InputError(located(file, item->place,
                             "'" + item->word.substr(0, 60) +
                                 "' stands outside parentheses; expected (ACTION ...) or (:observe ...)"));
  }
  return item;
}

TraceItem read_trace_item(const Model& model, std::string_view file, const Expression& expression) {
  FormulaReader reader(file, *model.domain, model.vocabulary);
  const auto arguments = expression.arguments();
  TraceItem item;
  if (expression.head() == ":observe") {
    if (arguments.size() != 1 && arguments.size() != 3) {
      reader.fail(expression, "':observe' takes one formula, and then two likelihoods or none");
    }
    item.observed = reader.condition(arguments[0]);
    if (arguments.size() == 1) return item;
    item.if_true = reader.number(arguments[1], "a likelihood of 0 or more", 1e30);
    item.if_false = reader.number(arguments[2], "a likelihood of 0 or more", 1e30);
    return item;
  }
  if (expression.head() == "observe" && !model.domain->action_names.find("observe"))
    reader.unknown(expression.items[0], "action", {{":observe"}});
  if (expression.head().starts_with(':')) reader.unknown(expression.items[0], "item", {{":observe"}});
  CallReader calls(model, reader);
  if (expression.head() == "probabilistic") {
    double sum = 0;
    for (const auto& [chance, part] : reader.branches(expression)) {
      item.calls.push_back(calls.read(*part, chance));
      sum += chance;
    }
    if (sum < 1 - sum_tolerance) {
      reader.fail(expression,
                  fmt::format("the alternatives of this 'probabilistic' sum to {:.10g}, not 1", sum));
    }
  } else {
    item.calls.push_back(calls.read(expression, 1));
  }
  for (TraceItem::Call& call : item.calls) calls.list_candidates(call);
  return item;
}

}  // namespace lpf
