// Estimates with 95% intervals, and rank tests. The tests use the normal approximation with corrections
// for ties and continuity; in the tails that matter here it errs towards finding nothing.
#pragma once

#include <limits>
#include <set>
#include <vector>

namespace lpf::runner {

// NaN for no values. With too few for a 95% interval, it spans them all.
struct Interval {
  double value = std::numeric_limits<double>::quiet_NaN();
  double low = value;
  double high = value;
};

Interval median_of(std::vector<double> values);
Interval mean_of(const std::vector<double>& values);

// At most `most` of the values, evenly spaced by rank, with both ends.
std::vector<double> thinned(const std::set<double>& values, std::size_t most);

// A difference between two samples: the Hodges-Lehmann estimate, and one-sided p-values against the
// hypotheses that it is at most `margin`, and at least `-margin`.
struct Shift {
  Interval size;
  double p_above = 1;
  double p_below = 1;
  double least_p = 1;  // the lowest that so many samples, without ties, could give
};

// Wilcoxon's signed-rank test on the differences within pairs.
Shift paired_shift(std::vector<double> differences, double margin);

// The Mann-Whitney test of `after` against `before`.
Shift unpaired_shift(std::vector<double> before, std::vector<double> after, double margin);

// Holm's correction: rejecting those at most alpha gives any false rejection a chance of at most alpha.
std::vector<double> holm_adjusted(const std::vector<double>& p_values);

}  // namespace lpf::runner
