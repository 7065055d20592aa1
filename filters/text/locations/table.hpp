// P(location | object), as rows of object, location and probability with tabs between.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "filters/model/source.hpp"

namespace lpf::text {

struct Whereabouts {
  std::string location;
  double probability = 0;
};

// By object, the likeliest location first. Names are lemmas in lower case: "living room".
using LocationTable = std::map<std::string, std::vector<Whereabouts>, std::less<>>;

LocationTable read_locations(const Source& source);
std::string write_locations(const LocationTable& table, std::string_view row_prefix = "");

}  // namespace lpf::text
