// Resampling without duplicates (Fearnhead and Clifford, 2003).
#pragma once

#include <span>
#include <vector>

#include "filters/logic/random.hpp"

namespace lpf {

struct Candidate {
  std::uint32_t parent;
  std::uint32_t branch;
  double weight;
};

// Keeps about `count` candidates, each with a chance in proportion to its priority or else for sure,
// and divides its weight by that chance. Any positive priorities leave the expected weights as they were.
void thin(std::vector<Candidate>& candidates, std::span<const double> priorities, std::size_t count,
          Random& random);

}  // namespace lpf
