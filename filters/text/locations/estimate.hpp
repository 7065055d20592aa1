// From counts of nearness to P(location | object).
#pragma once

#include <span>
#include <string_view>

#include "filters/text/locations/nearness.hpp"
#include "filters/text/locations/table.hpp"

namespace lpf::text {

struct Measure {
  std::string_view name;
  double (*strength)(const Nearness&);
};

// The first is the default.
std::span<const Measure> location_measures();

struct LocationEstimate {
  LocationTable table;
  LocationTable unasserted;  // what the corpus suggests and the assertions lack; empty without assertions
};

// An object's locations are those that it is near significantly often, less any that is just a more
// general word for another. If the assertions name the object, they give its locations instead.
// Probabilities are in proportion to the measure.
LocationEstimate estimate_locations(const NearnessCounter& counter, const Measure& measure,
                                    const Assertions& assertions, const WordNet& wordnet);

}  // namespace lpf::text
