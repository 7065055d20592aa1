// What the tests of the methods share.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "filters/methods/auto/tracker.hpp"
#include "filters/methods/filter.hpp"
#include "filters/model/families.hpp"

namespace lpf {

inline Episode episode_of(const std::string& domain, const std::string& problem, const std::string& trace) {
  Episode episode(load_model({.domain = {"domain.pddl", "(define (domain d) " + domain + ")"},
                              .problem = Source{"problem.pddl", "(define (problem p) " + problem + ")"}}));
  episode.append({"trace.plan", trace});
  return episode;
}

inline Episode simulated(const std::string& name, const FamilyValues& values, std::size_t steps,
                         std::uint64_t seed) {
  const std::vector<Family> families = built_in_families();
  const Instance instance = std::ranges::find(families, name, &Family::name)->generate(values, steps, seed);
  Episode episode(load_model(instance.sources));
  simulate(episode, steps, seed, instance.walk);
  return episode;
}

inline Estimate filtered(const std::string& method, const Episode& episode, std::span<const Formula> formulas,
                         const FilterOptions& options = {}) {
  return run_filter(find_method(built_in_methods(), method), episode, formulas, options);
}

// `auto`'s particles, on a model that it would solve exactly.
inline Estimate forced_to_sample(const Episode& episode, std::span<const Formula> formulas,
                                 const std::vector<bool>& sampled, double particles, std::uint64_t seed = 1) {
  const Effort effort{particles};
  const Plan plan{
      .sampled_parts = 1, .one_part = true, .part = std::vector(sampled.size(), 1U), .sampled = sampled};
  Tracker tracker(episode, plan, effort, unlimited_work, {}, Random(seed));
  tracker.advance();
  return tracker.estimate(formulas);
}

inline void expect_near(const Estimate& found, const Estimate& expected, double tolerance,
                        double evidence_tolerance) {
  ASSERT_EQ(found.probabilities.size(), expected.probabilities.size());
  EXPECT_NEAR(found.log_evidence, expected.log_evidence, evidence_tolerance);
  for (std::size_t i = 0; i < found.probabilities.size(); ++i) {
    EXPECT_NEAR(found.probabilities[i], expected.probabilities[i], tolerance) << "formula " << i;
  }
}

}  // namespace lpf
