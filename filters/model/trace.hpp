// The items of a trace, checked against a model but not yet grounded.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "filters/model/expression.hpp"
#include "filters/model/model.hpp"

namespace lpf {

struct TraceItem {
  struct Call {
    double chance = 1;
    std::uint32_t action = 0;
    std::vector<Term> arguments;  // variables are slots of `unknowns`
    std::vector<Variable> unknowns;
    std::vector<std::vector<Object>> candidates;  // of each unknown
  };

  std::vector<Call> calls;  // exactly one of them happened; none for an observation
  Condition observed;
  double if_true = 1;
  double if_false = 0;
};

// The next item's expression, past any `0.000:` and `[1.0]` that planners write around it.
std::optional<Expression> next_trace_item(ExpressionReader& reader, std::string_view file);

TraceItem read_trace_item(const Model& model, std::string_view file, const Expression& expression);

}  // namespace lpf
