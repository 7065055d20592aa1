#include "runner/analysis/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "filters/logic/random.hpp"
#include "runner/analysis/comparison.hpp"
#include "runner/sweep/trial.hpp"

namespace lpf::runner {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using Verdict = Finding::Verdict;

TEST(Scores, WorkedByHand) {
  const std::vector<double> estimate{0.25, 1, 0.9};
  const Scores scores = score(estimate, std::vector{0.5, 1.0, 0.5}, std::vector{1.0, 1.0}, 2);
  EXPECT_NEAR(scores.kl, (0.5 * std::log(2) + 0.5 * std::log(2.0 / 3)) / 2, 1e-15);
  EXPECT_DOUBLE_EQ(scores.max_error, 0.25);
  EXPECT_DOUBLE_EQ(scores.query_error, 0.4);
  EXPECT_DOUBLE_EQ(scores.brier, 0.75 * 0.75 / 2);
  EXPECT_NEAR(score(std::vector{0.0}, std::vector{1.0}, {}, 1).kl, std::log(1e6), 1e-4);
  EXPECT_TRUE(std::isnan(score(estimate, {}, std::vector{1.0, 1.0}, 2).kl));
}

TEST(Statistics, TheMedianOfAHundredLiesBetweenTheFortiethAndTheSixtyFirst) {
  std::vector<double> values(100);
  std::iota(values.rbegin(), values.rend(), 1);
  const Interval median = median_of(values);
  EXPECT_THAT((std::array{median.value, median.low, median.high}), ElementsAre(50.5, 40, 61));
}

TEST(Statistics, SignedRanks) {
  // The positive ranks sum to 1 + 3 + 4 + 5 = 13, with mean 7.5 and variance 13.75. The 15 averages of
  // pairs are -2 -.5 .5 1 1 1.5 2 2.5 3 3 3.5 4 4 4.5 5.
  const Shift shift = paired_shift({1, -2, 3, 4, 5}, 0);
  EXPECT_NEAR(shift.p_above, std::erfc(5 / std::sqrt(2 * 13.75)) / 2, 1e-12);
  EXPECT_NEAR(shift.size.value, 2.5, 1e-5);
  EXPECT_GT(paired_shift({1, -2, 3, 4, 5}, 6).p_above, 0.9);
}

TEST(Statistics, RankSums) {
  // The later value is larger in 8 of 9 pairs, with mean 4.5 and variance 5.25.
  const Shift shift = unpaired_shift({1, 2, 4}, {3, 5, 6}, 0);
  EXPECT_NEAR(shift.p_above, std::erfc(3 / std::sqrt(2 * 5.25)) / 2, 1e-12);
  EXPECT_NEAR(shift.size.value, 2, 1e-5);
}

TEST(Statistics, Holm) {
  EXPECT_THAT(holm_adjusted({0.04, 0.01, 0.03}), ElementsAre(DoubleEq(0.06), DoubleEq(0.03), DoubleEq(0.06)));
}

// Twenty cases of fifty trials, with noise of up to 10% on times and 50% on errors.
Experiment noisy(std::uint64_t seed, const std::function<void(int, Measurement&)>& plant = {}) {
  Random random(seed);
  Experiment experiment{.axes = {"steps", "method"}};
  for (int steps = 0; steps < 20; ++steps) {
    Group& group = experiment.groups.emplace_back(Group{std::to_string(steps) + '\0' + "smc" + '\0'});
    for (std::uint32_t trial = 0; trial < 50; ++trial) {
      group.runs.push_back({trial, random.uniform() < 0.05 ? Status::collapsed : Status::ok,
                            (1 + trial) * (1 + random.uniform() / 10),
                            (1 + trial) * (1 + random.uniform() / 2)});
      if (plant) plant(steps, group.runs.back());
    }
  }
  return experiment;
}

std::vector<std::string> worse(const Experiment& before, const Experiment& after) {
  std::vector<std::string> found;
  for (const Finding& finding : compare(before, after).findings) {
    if (finding.verdict == Verdict::worse) found.push_back(finding.subject + " " + finding.measure);
  }
  return found;
}

TEST(Compare, RaisesFewFalseAlarms) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed)
    alarms += worse(noisy(2 * seed), noisy(2 * seed + 1)).empty() ? 0 : 1;
  EXPECT_LE(alarms, 5);
}

TEST(Compare, FindsWhatWasPlantedAndWhere) {
  const auto slower = [](int steps, Measurement& run) { run.seconds *= steps == 3 ? 1.1 : 1; };
  const auto wronger = [](int steps, Measurement& run) { run.kl *= steps == 4 ? 1.5 : 1; };
  const auto broken = [](int steps, Measurement& run) {
    if (steps == 5 && run.trial == 0) run.status = Status::error;
  };
  EXPECT_THAT(worse(noisy(1), noisy(2, slower)), ElementsAre("steps=3 method=smc time"));
  EXPECT_THAT(worse(noisy(1), noisy(2, wronger)), ElementsAre("steps=4 method=smc error"));
  EXPECT_THAT(worse(noisy(1), noisy(2, broken)), ElementsAre("smc lost", "steps=5 method=smc lost"));
  EXPECT_THAT(worse(noisy(2, slower), noisy(1)), ElementsAre());
}

TEST(Compare, IgnoresASureButSmallChangeAndCountsCollapses) {
  EXPECT_THAT(worse(noisy(1), noisy(1, [](int, Measurement& run) { run.seconds *= 1.04; })), ElementsAre());
  const auto collapsing = [](int, Measurement& run) {
    run.status = run.trial < 5 ? Status::collapsed : run.status;
  };
  EXPECT_THAT(worse(noisy(1), noisy(1, collapsing)), ElementsAre("smc lost"));
}

}  // namespace
}  // namespace lpf::runner
