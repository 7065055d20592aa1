// Examples worked by hand, for every method.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "filters/logic/errors.hpp"
#include "tests/methods/support.hpp"

namespace lpf {
namespace {

std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

class EveryMethod : public testing::TestWithParam<std::string> {
 protected:
  static void expect(Episode episode, const std::string& query, double probability, double evidence) {
    const Estimate found =
        filtered(GetParam(), episode, std::array{episode.query(query)}, {.particles = 100'000});
    expect_near(found, {.log_evidence = std::log(evidence), .probabilities = {probability}},
                found.exact ? 1e-11 : 0.01, found.exact ? 1e-11 : 0.03);
  }
};

INSTANTIATE_TEST_SUITE_P(Methods, EveryMethod,
                         testing::Values("auto", "exact", "paths", "smc", "scai", "sr-actions", "s-actions"));

// The safe stays shut with 0.5 * 0.2 if a is right and with 0.5 if not; then b opens it with 0.3 * 0.8.
TEST_P(EveryMethod, Safe) {
  expect(episode_of("(:predicates (right ?c) (open)) (:action try :parameters (?c) :effect (when (right ?c) "
                    "(probabilistic 0.8 (open))))",
                    "(:objects a b c) (:init (probabilistic 0.5 (right a) 0.3 (right b) 0.2 (right c)))",
                    "(try a) (:observe (not (open))) (try b)"),
         "(open)", 0.24 / 0.6, 0.6);
}

// Either outcome can explain the light, but one needs a fuse that is there with 0.8 and the other its
// absence.
TEST_P(EveryMethod, WeighsOutcomesByHowWellTheyExplain) {
  expect(episode_of("(:predicates (fuse) (lit) (up)) (:action flick :effect (oneof (and (up) (when (fuse) "
                    "(lit))) (when (not (fuse)) (lit))))",
                    "(:init (probabilistic 0.8 (fuse)))", "(flick) (:observe (lit))"),
         "(up)", 0.8, 0.5);
}

// Of the two objects, a can be taken with 0.5 and b surely.
TEST_P(EveryMethod, UnknownArgumentIsWeighedByItsPrecondition) {
  expect(episode_of("(:predicates (free ?x) (held ?x)) (:action take :parameters (?x) :precondition (free "
                    "?x) :effect (held ?x))",
                    "(:objects a b) (:init (unknown (free a)) (free b))", "(take ?what)"),
         "(held a)", 1.0 / 3, 0.75);
}

// The states a, b and ab weigh 3, 1 and 3; the reading then multiplies those with b by 0.5.
TEST_P(EveryMethod, MarkovLogicPriorIsNormalised) {
  expect(episode_of("(:predicates (a) (b))", "(:init (or (a) (b)) (factor 3 (a)))", "(:observe (b) 0.5 1)"),
         "(a)", 4.5 / 5, 5.0 / 7);
}

TEST_P(EveryMethod, HindsightUsesLaterEvidence) {
  Episode episode = episode_of("(:predicates (on)) (:action wait :effect (probabilistic 0.5 (not (on))))",
                               "(:init (unknown (on)))", "");
  const std::vector<Formula> at_start = episode.remember({episode.query("(on)")});
  episode.append({"trace.plan", "(wait) (:observe (not (on)))"});
  EXPECT_NEAR(filtered(GetParam(), episode, at_start, {.particles = 100'000}).probabilities[0], 1.0 / 3,
              0.01);
}

TEST_P(EveryMethod, NumbersDoNotDependOnThreads) {
  const Episode episode =
      simulated("random", {{"fluents", 10}, {"accuracy", 0.9}}, GetParam() == "paths" ? 5 : 15, 3);
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 8);
  const auto with = [&](int threads) {
    return tbb::task_arena(threads).execute(
        [&] { return filtered(GetParam(), episode, episode.fluents(), {.particles = 20'000}); });
  };
  const Estimate alone = with(1);
  for (const int threads : {2, 8}) {
    const Estimate shared = with(threads);
    expect_near(shared, alone, 0, 0);
    EXPECT_EQ(shared.errors, alone.errors);
  }
}

TEST_P(EveryMethod, StopsAtItsLimits) {
  const Episode episode = simulated("briefcase", {{"items", 12}, {"rooms", 5}, {"accuracy", 0.9}}, 150, 1);
  const std::atomic<bool> stop = true;
  for (const Limits& limits : {Limits{.deadline = std::chrono::steady_clock::now()},
                               Limits{.memory = 1 << 16}, Limits{.stop = &stop}}) {
    EXPECT_THROW(filtered(GetParam(), episode, episode.fluents(), {.limits = limits}), Exhausted);
  }
}

TEST(Samplers, SayWhereTheyLostAllParticles) {
  const Episode episode =
      episode_of("(:predicates (leak)) (:action fit :effect (probabilistic 1e-12 (leak))) (:action wait)", "",
                 "(fit)\n(wait)\n(:observe (leak))");
  for (const char* method : {"smc", "scai", "sr-actions", "s-actions"}) {
    EXPECT_THAT([&] { filtered(method, episode, episode.fluents()); },
                testing::ThrowsMessage<Exhausted>(testing::StartsWith("trace.plan:3:1: all ")));
  }
}

TEST(Samplers, ConvergeOnNoisyRandomModels) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Episode episode = simulated("random", {{"fluents", 7}, {"accuracy", 0.85}}, 12, seed);
    const Estimate truth = filtered("exact", episode, episode.fluents());
    for (const char* method : {"smc", "scai", "sr-actions", "s-actions"}) {
      expect_near(filtered(method, episode, episode.fluents(), {.particles = 200'000}), truth, 0.02, 0.05);
    }
  }
}

// 9^-1000 is far below the least double, yet the last observation brings it back.
TEST(LongEvidence, DoesNotRoundAnUnlikelyStateAway) {
  const Episode episode =
      episode_of("(:predicates (a) (b))", "(:init (unknown (a)) (unknown (b)))",
                 repeated(1000, "(:observe (or (a) (b)) 0.9 0.1)") + "(:observe (not (or (a) (b))))");
  for (const char* method : {"auto", "exact", "paths", "scai"}) {
    EXPECT_NEAR(filtered(method, episode, episode.fluents(), {.particles = 1000}).log_evidence,
                std::log(0.25) + 1000 * std::log(0.1), 1e-8);
  }
}

// Each of 60 sources is on with 0.5 and then sets off the alarm with 0.02.
TEST(Exact, HandlesAWideNoisyOr) {
  Episode episode = episode_of(
      "(:predicates (on ?x) (alarm)) (:action test :effect (forall (?x) (when (on ?x) (probabilistic 0.02 "
      "(alarm)))))",
      "(:objects " + repeated(60, " s{}") + ") (:init (forall (?x) (unknown (on ?x))))",
      "(test) (:observe (alarm))");
  const double rings = 1 - std::pow(0.99, 60);
  expect_near(
      filtered("exact", episode, std::array{episode.query("(on s7)")}),
      {.log_evidence = std::log(rings), .probabilities = {0.5 * (1 - 0.98 * std::pow(0.99, 59)) / rings}},
      1e-12, 1e-12);
}

// Each lamp that is lit makes `wait` stale, until it is grounded for good. Lamp i then survives 150 - i
// waits.
TEST(Exact, FollowsAnActionWhoseReachKeepsGrowing) {
  Episode episode = episode_of(
      "(:predicates (lit ?x)) (:action light :parameters (?x) :effect (lit ?x))"
      "(:action wait :effect (forall (?x) (when (lit ?x) (probabilistic 0.01 (not (lit ?x))))))",
      "(:objects " + repeated(150, " l{}") + ")", repeated(150, "(light l{}) (wait)"));
  EXPECT_EQ(episode.step_number(episode.size() - 1), episode.step_number(episode.size() - 3));
  expect_near(filtered("exact", episode, std::array{episode.query("(lit l0)"), episode.query("(lit l149)")}),
              {.probabilities = {std::pow(0.99, 150), 0.99}}, 1e-12, 1e-12);
}

TEST(Exact, CountsAmongManyAtoms) {
  Episode episode =
      episode_of("(:predicates (mine ?x))",
                 "(:objects " + repeated(200, " c{}") + ") (:init (forall (?x) (unknown (mine ?x))))",
                 "(:observe (exactly 30 " + repeated(200, "(mine c{})") + "))");
  const double ways = std::lgamma(201) - std::lgamma(31) - std::lgamma(171);
  expect_near(filtered("exact", episode, std::array{episode.query("(mine c9)")}),
              {.log_evidence = ways - 200 * std::log(2), .probabilities = {0.15}}, 1e-12, 1e-9);
}

}  // namespace
}  // namespace lpf
