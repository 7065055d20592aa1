// Random walks through a model, written as traces.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "filters/model/episode.hpp"

namespace lpf {

// How actions are picked, and what is read after those that have no sensor.
struct Walk {
  bool in_order = false;              // take the domain's actions in turn rather than at random
  std::vector<std::string> readings;  // formulas, of which one is read; if none, a random fluent
  double accuracy = 0.9;              // of such a reading
  bool observe_all = false;           // write the whole state at the start and after each action instead
};

struct Simulation {
  std::string trace;
  std::vector<bool> truth;  // the final value of each of the episode's fluents
};

// Appends a walk of `steps` actions to an episode that has none yet; fewer if it meets a dead end.
Simulation simulate(Episode& episode, std::size_t steps, std::uint64_t seed, const Walk& walk = {});

}  // namespace lpf
