// Turns finished runs into rows, and saves them as parts.
#pragma once

#include <chrono>

#include "runner/store/output.hpp"
#include "runner/sweep/graph.hpp"

namespace lpf::runner {

class Recorder {
 public:
  Recorder(const Plan& plan, Attributes attributes, Output& output);

  // Saves a part when one is due.
  void add(const Run& run, bool first_of_trial);
  void save();
  [[nodiscard]] bool has_unsaved_runs() const { return runs_.rows() > 0; }

 private:
  using Clock = std::chrono::steady_clock;

  void add_trial(const Trial& trial);
  void add_run(const Run& run);

  const Plan& plan_;
  Attributes attributes_;
  Output& output_;
  Table scenario_labels_;
  Table setting_labels_;
  Table runs_;
  Table trials_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point due_;
};

}  // namespace lpf::runner
