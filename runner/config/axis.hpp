// An axis is a single value, a range, or a list of either. Values come without repeats, in the order given.
//
//   25      [25, 50]      {"from": 10, "to": 50, "step": 10}      {"from": 1, "to": 64, "times": 2}
//   {"from": 10, "to": 1000, "count": 5, "scale": "log"}
#pragma once

#include <vector>

#include "runner/config/json.hpp"

namespace lpf::runner {

inline constexpr std::size_t max_axis_values = 100'000;

// The items of a list, or else the value alone. Each has the key of `value`, for messages.
std::vector<Json> one_or_many(const Json& value);

std::vector<Json> number_axis(const Json& axis, double least, double most, bool whole);
std::vector<Json> text_axis(const Json& axis);

// Every way to add one of `values`, under its key, to one of `objects`. The new axis varies fastest.
std::vector<Json> crossed(const std::vector<Json>& objects, const std::vector<Json>& values);

}  // namespace lpf::runner
