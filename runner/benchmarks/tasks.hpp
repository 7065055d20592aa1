// The kinds of benchmark. Each checks its config and reads its data at once, and leaves the work for later.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "filters/methods/filter.hpp"
#include "runner/config/config.hpp"

namespace lpf::runner {

struct Task {
  const Json& config;
  std::filesystem::path data;
  Method method;
  FilterOptions options;
};

// Each row is an object with the same keys: texts, then numbers, of which those after "seconds" are detail.
using Scoring = std::function<std::vector<Json>()>;

Scoring prepare_questions(const Task& task);  // in bAbI's layout
Scoring prepare_processes(const Task& task);  // in ProPara's

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace lpf::runner
