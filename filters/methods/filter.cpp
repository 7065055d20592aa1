#include "filters/methods/filter.hpp"

#include <fmt/format.h>

#include "filters/logic/errors.hpp"
#include "filters/methods/methods.hpp"

namespace lpf {

std::vector<Method> built_in_methods() {
  const auto logical = [](Proposal proposal) {
    return [proposal](const Episode& episode, const FilterOptions& options) {
      return make_logical(episode, options, proposal);
    };
  };
  return {
      {"auto", "exact while that is cheap, sampling only what it must", true, make_auto},
      {"exact", "variable elimination over the trace; never samples", false, make_exact},
      {"paths", "the exact sum over all sequences of outcomes; for small cases", false, make_paths},
      {"smc", "bootstrap particle filter over full states", true, make_smc},
      {"scai", "logical particles; outcomes drawn given the past", true, logical(Proposal::past)},
      {"sr-actions", "logical particles; outcomes drawn blind, then weighted", true,
       logical(Proposal::nothing)},
      {"s-actions", "logical particles; outcomes drawn given the next observation too", true,
       logical(Proposal::next_reading)},
  };
}

Method find_method(std::span<const Method> methods, std::string_view name) {
  std::vector<std::string> names;
  for (const Method& method : methods) {
    if (method.name == name) return method;
    names.push_back(method.name);
  }
  throw InputError(fmt::format("unknown method '{}' (there are {}){}", name, fmt::join(names, ", "),
                               did_you_mean(name, names)));
}

Estimate run_filter(const Method& method, const Episode& episode, std::span<const Formula> formulas,
                    const FilterOptions& options) {
  const std::unique_ptr<Filter> filter = method.make(episode, options);
  filter->advance();
  return filter->estimate(formulas);
}

}  // namespace lpf
