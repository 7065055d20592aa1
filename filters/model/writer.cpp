#include "filters/model/writer.hpp"

#include <fmt/core.h>

#include <array>

namespace lpf {

std::string write_condition(const Model& model, const Condition& condition, const Binding& binding) {
  constexpr std::array heads{"", "=", "not", "and", "or", "forall", "exists", "exactly"};
  const Vocabulary& vocabulary = model.vocabulary;
  std::string text = fmt::format("({}", heads.at(std::to_underlying(condition.kind)));
  if (condition.kind == Condition::Kind::atom) text += model.domain->predicate_names[condition.index];
  if (condition.kind == Condition::Kind::exactly) text += fmt::format(" {}", condition.index);
  if (condition.kind == Condition::Kind::forall || condition.kind == Condition::Kind::exists) {
    text += " (";
    for (const Variable& variable : condition.variables) {
      text += fmt::format("{}?v{} -{}", text.back() == '(' ? "" : " ", variable.slot,
                          variable.types.size() > 1 ? " (either" : "");
      for (const Type type : variable.types) text += " " + vocabulary.type_names[type];
      if (variable.types.size() > 1) text += ')';
    }
    text += ')';
  }
  for (const Term term : condition.terms) {
    text += binding[term] == Binding::unbound ? fmt::format(" ?v{}", term.index)
                                              : " " + vocabulary.object_names[binding[term]];
  }
  for (const Condition& part : condition.parts) text += " " + write_condition(model, part, binding);
  return text + ')';
}

}  // namespace lpf
