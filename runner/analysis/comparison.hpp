// Tests whether a later experiment is slower or less accurate than an earlier one.
#pragma once

#include "runner/analysis/experiment.hpp"
#include "runner/analysis/text_table.hpp"

namespace lpf::runner {

struct Criteria {
  double least_effect = 0.05;  // a ratio within 1 + this is no change
  double alpha = 0.05;         // the chance of any false alarm in a whole comparison
};

struct Finding {
  enum class Verdict { same, better, worse, too_few };

  std::string subject;
  std::string measure;   // "time", "error" or "lost": collapsed or failed
  bool overall = false;  // about all of a method's runs, or a benchmark
  std::size_t samples = 0;
  Shift shift;  // of logarithms, later less earlier; not for "lost"
  std::size_t lost_before = 0;
  std::size_t lost_after = 0;
  double adjusted_p = 1;  // for a change in the direction that was seen
  Verdict verdict = Verdict::same;
};

struct Comparison {
  std::vector<Finding> findings;
  std::vector<std::string> notes;  // what could not be paired, and what weakens the verdict

  [[nodiscard]] std::size_t count(Finding::Verdict verdict) const;
};

// Throws InputError if the two have nothing in common, or differ in their models.
Comparison compare(const Experiment& before, const Experiment& after, const Criteria& criteria = {});

// The overall findings and every change; with `all`, the rest too.
TextTable tabulate(const Comparison& comparison, bool all);

}  // namespace lpf::runner
