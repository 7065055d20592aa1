// A discrete Bayes net, read from BIF.
#pragma once

#include <string>
#include <vector>

#include "filters/model/source.hpp"

namespace lpf {

struct NetNode {
  std::string name;
  Place place;
  std::vector<std::string> states;
  std::vector<std::size_t> parents;
  // A normalised row for each setting of the parents, the last parent changing fastest.
  std::vector<std::vector<double>> rows;
};

// Parents come before their children. Names are in lower case.
std::vector<NetNode> read_bayes_net(const Source& source);

}  // namespace lpf
