// The built-in methods, one maker each. Users reach them through built_in_methods().
#pragma once

#include "filters/methods/filter.hpp"

namespace lpf {

std::unique_ptr<Filter> make_auto(const Episode& episode, const FilterOptions& options);
std::unique_ptr<Filter> make_exact(const Episode& episode, const FilterOptions& options);
std::unique_ptr<Filter> make_paths(const Episode& episode, const FilterOptions& options);
std::unique_ptr<Filter> make_smc(const Episode& episode, const FilterOptions& options);

// What a logical particle takes into account when it draws an action's outcome.
enum class Proposal {
  nothing,       // sr-actions
  past,          // scai: its earlier outcomes, the earlier observations and the action's precondition
  next_reading,  // s-actions: those, and the observations up to the next action
};

std::unique_ptr<Filter> make_logical(const Episode& episode, const FilterOptions& options, Proposal proposal);

}  // namespace lpf
