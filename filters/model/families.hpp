// Models that are generated from a few sizes. They are ordinary PDDL and BIF text.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "filters/model/load.hpp"
#include "filters/model/simulate.hpp"

namespace lpf {

struct FamilyParameter {
  std::string name;
  std::string meaning;
  double standard;
  double least;
  double most;
  bool whole = true;
};

struct Instance {
  ModelSources sources;
  Walk walk;
};

// A value within its range for each of a family's parameters.
using FamilyValues = std::map<std::string, double>;

struct Family {
  std::string name;
  std::string summary;
  std::vector<FamilyParameter> parameters;
  bool seeded = false;  // if not, the instance depends on neither `steps` nor `seed` and can be shared
  std::function<Instance(const FamilyValues& values, std::size_t steps, std::uint64_t seed)> generate;
};

// safe (combinations), briefcase (items, rooms), random (fluents), depots (crates, places, trucks);
// each also takes `accuracy`, that of its sensor.
std::vector<Family> built_in_families();

}  // namespace lpf
