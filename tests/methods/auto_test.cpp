// What `auto` promises once it has to sample.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "filters/logic/errors.hpp"
#include "filters/methods/auto/gibbs.hpp"
#include "filters/model/expression.hpp"
#include "tests/methods/support.hpp"

namespace lpf {
namespace {

constexpr FilterOptions small_budget{.particles = 1000};

Episode briefcase(std::uint64_t seed) {
  return simulated("briefcase", {{"items", 7}, {"rooms", 4}, {"accuracy", 0.9}}, 150, seed);
}

// Two worlds of 24 bits, the first of them tangled. Each has a flaw with a chance of one in a billion.
Episode tangle(const std::string& ending) {
  std::string domain =
      "(:predicates (flaw ?w) (wet ?w) (bit ?w ?i)) (:action fit :parameters (?w) :effect (probabilistic "
      "1e-9 (flaw ?w)))"
      "(:action rain :parameters (?w) :effect (when (and (flaw ?w) (bit ?w b0)) (wet ?w)))"
      "(:action stir :parameters (?w ?i ?j ?k) :effect (probabilistic 0.8 (and"
      " (when (and (bit ?w ?i) (bit ?w ?j)) (not (bit ?w ?k))) (when (not (bit ?w ?i)) (bit ?w ?k)))))";
  std::string bits;
  for (int i = 0; i < 24; ++i) bits += fmt::format(" b{}", i);
  std::string trace = "(fit one) (fit two)";
  Random random(5);
  for (int step = 0; step < 200; ++step) {
    const std::array picked{random.below(24), random.below(24), random.below(24)};
    trace += fmt::format("(stir one b{0} b{1} b{2}) (:observe (bit one b{2}) 0.6 0.4)", picked[0], picked[1],
                         picked[2]);
  }
  return episode_of(
      "(:types world index) (:constants" + bits + " - index)" + domain,
      "(:objects one two - world) (:init (forall (?w - world ?i - index) (unknown (bit ?w ?i))))",
      trace + ending);
}

TEST(Auto, ErrorsCoverTheExactAnswer) {
  int inside = 0;
  int all = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Episode episode = briefcase(seed % 4);
    const Estimate truth = filtered("exact", episode, episode.fluents());
    const Estimate found = filtered("auto", episode, episode.fluents(), {.particles = 1000, .seed = seed});
    ASSERT_FALSE(found.exact);
    expect_near(found, truth, 0.1, 0.5);
    for (std::size_t i = 0; i < found.errors.size(); ++i, ++all) {
      inside +=
          std::abs(found.probabilities[i] - truth.probabilities[i]) <= 2 * found.errors[i] + 1e-12 ? 1 : 0;
    }
  }
  EXPECT_GE(inside, 0.9 * all);
}

TEST(Auto, SamplesTheSameOnAnyNumberOfThreads) {
  const Episode episode = briefcase(1);
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 8);
  const auto with = [&](int threads) {
    return tbb::task_arena(threads).execute(
        [&] { return filtered("auto", episode, episode.fluents(), small_budget); });
  };
  ASSERT_FALSE(with(1).exact);
  expect_near(with(8), with(1), 0, 0);
}

TEST(Auto, FindsARareCauseAndKeepsOtherPartsExact) {
  Episode episode = tangle("(rain one) (:observe (wet one))");
  const Estimate found = filtered(
      "auto", episode, std::array{episode.query("(flaw one)"), episode.query("(flaw two)")}, small_budget);
  ASSERT_FALSE(found.exact);
  EXPECT_NEAR(found.probabilities[0], 1, 1e-12);
  EXPECT_NEAR(found.probabilities[1], 1e-9, 1e-20);
  EXPECT_EQ(found.errors[1], 0);
}

TEST(Auto, GoesBackWhenAStreamSurprisesIt) {
  Episode episode = tangle("(rain one)");
  const auto filter = find_method(built_in_methods(), "auto").make(episode, small_budget);
  const std::array flaw{episode.query("(flaw one)")};
  filter->advance();
  EXPECT_LT(filter->estimate(flaw).probabilities[0], 1e-3);
  episode.append({"more.plan", "(:observe (wet one))"});
  filter->advance();
  EXPECT_NEAR(filter->estimate(flaw).probabilities[0], 1, 1e-12);
}

TEST(Auto, ProvesImpossibilityBeyondElimination) {
  const Episode episode = tangle(
      "\n(:observe (or (bit one b1) (bit one b2)))\n(:observe (not (bit one b1)))\n(:observe (not (bit one "
      "b2)))\n(fit one)");
  EXPECT_THAT([&] { filtered("auto", episode, episode.fluents(), small_budget); },
              testing::ThrowsMessage<ImpossibleTrace>(testing::StartsWith("trace.plan:4:")));
}

// The whole is past the budget for a short trace, but no step is dear.
TEST(Auto, StaysExactOnALongTraceOfCheapSteps) {
  const Episode episode = simulated("briefcase", {{"items", 5}, {"rooms", 3}, {"accuracy", 0.9}}, 4000, 1);
  const Estimate found = filtered("auto", episode, episode.fluents(), {.particles = 2000});
  EXPECT_TRUE(found.exact);
  expect_near(found, filtered("exact", episode, episode.fluents()), 1e-9, 1e-6);
}

TEST(Auto, FollowsAStreamPastItsBudget) {
  const Instance instance =
      built_in_families()[1].generate({{"items", 5}, {"rooms", 3}, {"accuracy", 0.9}}, 0, 0);
  Episode whole(load_model(instance.sources));
  Episode growing = whole;
  const std::string trace = simulate(whole, 200, 2, instance.walk).trace;
  const auto filter = find_method(built_in_methods(), "auto").make(growing, {.particles = 500});
  ExpressionReader reader("trace.plan", trace);
  Estimate last;
  while (const auto item = reader.next()) {
    growing.append("trace.plan", *item);
    const std::array query{growing.query_now("(exists (?o - item) (and (inside ?o) (at ?o r1)))")};
    filter->advance();
    last = filter->estimate(query);
  }
  EXPECT_FALSE(last.exact);
  expect_near(
      last,
      filtered("exact", whole, std::array{whole.query("(exists (?o - item) (and (inside ?o) (at ?o r1)))")}),
      0.1, 1);
}

// A robot on a ring of three cells reads their unknown colours.
TEST(Gibbs, DrawsFromThePosterior) {
  Episode episode = episode_of(
      "(:predicates (at ?c) (next ?c ?d) (red ?c) (beep))"
      "(:action go :effect (probabilistic 0.7 (forall (?c ?d) (when (and (next ?c ?d) (at ?c)) (and (not (at "
      "?c)) (at ?d))))))"
      "(:action look :effect (and (not (beep)) (forall (?c) (when (at ?c) (and"
      " (when (red ?c) (probabilistic 0.8 (beep))) (when (not (red ?c)) (probabilistic 0.2 (beep))))))))",
      "(:objects a b c) (:init (at a) (next a b) (next b c) (next c a) (forall (?c) (unknown (red ?c))))",
      "(look) (:observe (beep)) (go) (look) (:observe (not (beep))) (go) (look) (:observe (beep)) (go) (go) "
      "(look) (:observe (beep) 0.7 0.2)");
  Network network(episode);
  fill_window(network, episode, episode.size(), {});
  const std::vector<Literal> literals = network.express(episode.fluents());
  std::vector<bool> needed = network.latents.living();
  std::vector<Latent> living;
  for (Latent latent = 0; latent < needed.size(); ++latent) {
    if (needed[latent]) living.push_back(latent);
  }
  const auto strands = Strands::find(relevant_factors(network.factors, needed), network.latents);
  ASSERT_TRUE(strands);
  const std::vector<Values> states =
      sample_histories(*strands, *TermTables::make(*strands, network.latents, 1e6, {}), network.latents,
                       living, 80'000, Random(1), {});
  const Estimate truth = filtered("exact", episode, episode.fluents());
  for (std::size_t i = 0; i < literals.size(); ++i) {
    std::vector<double> marginal(network.latents[literals[i].latent].size);
    const std::size_t column = std::ranges::find(living, literals[i].latent) - living.begin();
    for (const Values& state : states) marginal[state[column]] += 1.0 / static_cast<double>(states.size());
    EXPECT_NEAR(network.latents.probability(literals[i], marginal), truth.probabilities[i], 0.02)
        << episode.fluent_name(i);
  }
}

// Like parents with like branches are the case in which a systematic pass keeps one branch only.
TEST(Thinning, KeepsEachBranchsShareWithoutDuplicates) {
  std::vector<Candidate> candidates(2000);
  std::vector<double> priorities;
  for (std::uint32_t i = 0; i < 2000; ++i)
    candidates[i] = {i / 2, i % 2, priorities.emplace_back(i % 2 == 0 ? 0.3 : 0.7)};
  Random random(1);
  thin(candidates, priorities, 1000, random);
  std::array<double, 2> weights{};
  std::set<std::pair<std::uint32_t, std::uint32_t>> distinct;
  for (const Candidate& kept : candidates) {
    weights.at(kept.branch) += kept.weight;
    distinct.emplace(kept.parent, kept.branch);
  }
  EXPECT_NEAR(weights[0], 300, 1.5);
  EXPECT_NEAR(weights[1], 700, 1.5);
  EXPECT_EQ(distinct.size(), candidates.size());
}

}  // namespace
}  // namespace lpf
