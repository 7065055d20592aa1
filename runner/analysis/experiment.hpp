// Measurements gathered by what was measured: the runs of a sweep, or the repetitions of benchmarks.
#pragma once

#include <deque>
#include <filesystem>

#include "runner/analysis/statistics.hpp"
#include "runner/store/results.hpp"

namespace lpf::runner {

struct Measurement {
  std::uint32_t trial = 0;
  Status status = Status::ok;
  double seconds = Interval{}.value;
  double kl = Interval{}.value;
  double brier = Interval{}.value;
  double log_evidence = Interval{}.value;
};

// The runs that differ only in their trial.
struct Group {
  std::string key;        // the value of each axis, each ended by a zero byte; sweeps may have a million
  bool by_truth = false;  // some trial of its scenario had no exact baseline
  std::vector<Measurement> runs;

  [[nodiscard]] std::vector<std::string> labels() const;
  // The part of the key before the method.
  [[nodiscard]] std::string scenario_key(std::size_t method_axis) const;
  // Those of the runs that ended well.
  [[nodiscard]] std::vector<double> values(double Measurement::* measure) const;
  [[nodiscard]] StatusCounts counts() const;
  // The median KL, or if `by_truth` the mean Brier score.
  [[nodiscard]] Interval error() const;
  [[nodiscard]] Interval seconds() const { return median_of(values(&Measurement::seconds)); }
};

struct Experiment {
  std::string file;
  Attributes attributes;
  bool is_sweep = true;
  std::vector<std::string> axes;  // those of the scenario, then "method", then its options
  std::deque<Group> groups;
  Coverage coverage;
  std::vector<std::string> messages;  // the first few different ones of runs that failed

  [[nodiscard]] std::size_t axis(std::string_view name) const;  // axes.size() if there is none
  [[nodiscard]] double particles(const std::vector<std::string>& labels) const;  // 0 if none were given
  // Whether it takes each axis to tell the groups apart.
  [[nodiscard]] std::vector<bool> varying_axes() const;
  // "steps=10 method=smc", of the axes that are marked.
  [[nodiscard]] std::string describe(const Group& group, const std::vector<bool>& shown) const;
};

Experiment read_sweep_results(const std::filesystem::path& path);

// A result file, or the JSON output of Google Benchmark. Its cases are the values of "method".
Experiment read_experiment(const std::filesystem::path& path);

}  // namespace lpf::runner
