// A process as an ordinary problem and trace over the domain process.pddl.
#pragma once

#include <string>
#include <vector>

#include "filters/text/process/outcomes.hpp"

namespace lpf::text {

struct Translation {
  struct Place {
    std::string object;
    std::string location;  // empty for a place that the text does not name
  };
  struct Moment {
    std::string step;           // an item of the trace; empty at the start, which is in the problem
    std::vector<Place> places;  // where the entity may arrive
  };
  struct Thread {
    std::string object;
    std::vector<Moment> moments;
  };

  std::string problem;
  std::vector<Thread> threads;  // one for each entity

  [[nodiscard]] std::string trace(const Process& process) const;
};

Translation translate(const Process& process, const Reading& reading, const OutcomeWeights& weights);

}  // namespace lpf::text
