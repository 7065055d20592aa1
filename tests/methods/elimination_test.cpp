// The parts of `exact` that the small models of the brute-force filter do not reach.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "filters/logic/errors.hpp"
#include "filters/methods/exact/contraction.hpp"
#include "tests/methods/support.hpp"

namespace lpf {
namespace {

Tensor random_tensor(const std::vector<std::uint32_t>& sizes, Random& random) {
  Tensor::Axes axes;
  for (Latent latent = 0; latent < sizes.size(); ++latent) {
    if (random.below(3) > 0)
      axes.insert(axes.begin() + random.below(axes.size() + 1), {latent, sizes[latent]});
  }
  Tensor tensor(axes);
  for (double& value : std::span(tensor.values.get(), tensor.size))
    value = static_cast<double>(random.below(4));
  tensor.measure();
  return tensor;
}

std::size_t position(const Tensor& tensor, const std::vector<std::uint32_t>& setting) {
  std::size_t found = 0;
  std::size_t stride = 1;
  for (const Tensor::Axis& axis : tensor.axes)
    found += setting[axis.latent] * std::exchange(stride, stride * axis.size);
  return found;
}

bool next_setting(std::vector<std::uint32_t>& setting, const std::vector<std::uint32_t>& sizes) {
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (++setting[i] < sizes[i]) return true;
    setting[i] = 0;
  }
  return false;
}

// Small whole numbers add up exactly in any order.
TEST(Contraction, EqualsTheSumOverAllSettings) {
  Contractor contractor({});
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<std::uint32_t> sizes(seed < 3 ? 14 : 1 + seed % 10);
    for (std::uint32_t& size : sizes) size = 2 + random.below(seed % 7 == 6 ? 4 : 2);
    Tensor left = random_tensor(sizes, random);
    Tensor right = random_tensor(sizes, random);
    std::vector<bool> kept;
    for (Latent latent = 0; latent < sizes.size(); ++latent) {
      kept.push_back(random.below(5) < seed % 6);
      if (!left.has(latent) && !right.has(latent)) sizes[latent] = 1;
    }
    const Tensor found = contractor.contract(left, right, [&](Latent latent) { return kept[latent]; }, 1e9);
    std::vector<double> expected(found.size);
    std::vector<std::uint32_t> setting(sizes.size());
    do {
      expected[position(found, setting)] +=
          left.values.get()[position(left, setting)] * right.values.get()[position(right, setting)];
    } while (next_setting(setting, sizes));
    for (Latent latent = 0; latent < sizes.size(); ++latent)
      ASSERT_EQ(found.has(latent), kept[latent] && sizes[latent] > 1);
    ASSERT_EQ(std::vector(found.values.get(), found.values.get() + found.size), expected);
  }
}

// Half-way, heads is 9^-600 as likely as tails, which no double holds. The second half makes up for it.
TEST(Elimination, KeepsOddsBeyondTheRangeOfDoubles) {
  std::string trace;
  for (int step = 0; step < 1201; ++step)
    trace += step < 600 ? "(look) (:observe (not (seen)))" : "(look) (:observe (seen))";
  Episode episode = episode_of(
      "(:predicates (heads) (seen) (lit)) (:action look :effect (and (not (seen)) (probabilistic 0.5 (lit))"
      " (when (heads) (probabilistic 0.9 (seen))) (when (not (heads)) (probabilistic 0.1 (seen)))))",
      "(:init (unknown (heads)))", trace);
  const Estimate found = filtered("exact", episode, std::array{episode.query("(heads)")});
  EXPECT_NEAR(found.probabilities[0], 0.9, 1e-9);
  EXPECT_NEAR(found.log_evidence, 600 * std::log(0.09) + std::log(0.5), 1e-7);
}

// Enough steps for several windows, each of which is summed out before the next is unrolled.
constexpr int long_trace = 120'000;

Episode drifting(const std::string& middle) {
  std::string trace;
  for (int step = 0; step < long_trace; ++step)
    trace += (step == long_trace / 2 ? middle : "") + "(drift) (:observe (on) 0.6 0.4)\n";
  return episode_of(
      "(:predicates (on) (broken)) (:action drift :effect (and (when (on) (probabilistic 0.1 (not (on))))"
      " (when (not (on)) (probabilistic 0.2 (on)))))",
      "(:init (unknown (on)) (probabilistic 0.3 (broken)))", trace);
}

TEST(Elimination, CarriesTheBeliefAcrossWindows) {
  double on = 0.5;
  double log_evidence = 0;
  for (int step = 0; step < long_trace; ++step) {
    on = 0.9 * on + 0.2 * (1 - on);
    const double reading = 0.6 * on + 0.4 * (1 - on);
    on *= 0.6 / reading;
    log_evidence += std::log(reading);
  }
  Episode episode = drifting("");
  expect_near(filtered("auto", episode, std::array{episode.query("(on)"), episode.query("(broken)")}),
              {.log_evidence = log_evidence, .probabilities = {on, 0.3}}, 1e-9, 1e-5);
}

TEST(Elimination, NamesAnImpossibleItemInsideALaterWindow) {
  const Episode episode =
      drifting("(:observe (or (on) (broken))) (:observe (not (broken)))\n(:observe (not (on)))\n");
  EXPECT_THAT([&] { filtered("auto", episode, episode.fluents()); },
              testing::ThrowsMessage<ImpossibleTrace>(testing::StartsWith("trace.plan:60002:1:")));
}

// Each pair of bits has a lamp, so the lamps together tie all 40 bits, though each is easy by itself.
TEST(Elimination, SplitsMarginalsThatOnlyTangleEachOther) {
  std::string bits;
  for (int i = 0; i < 40; ++i) bits += fmt::format(" b{}", i);
  Episode episode = episode_of(
      "(:predicates (bit ?i) (lamp ?i ?j)) (:action wire :effect (forall (?i ?j)"
      " (when (and (bit ?i) (not (bit ?j))) (lamp ?i ?j))))",
      "(:objects" + bits + ") (:init (forall (?i) (unknown (bit ?i))))",
      "(:observe (bit b0) 0.8 0.2) (wire)");
  const Estimate found = filtered("exact", episode, episode.fluents(), {.limits = {.memory = 64 << 20}});
  ASSERT_EQ(found.probabilities.size(), 40 + 40 * 39);
  for (std::size_t i = 0; i < found.probabilities.size(); ++i) {
    const std::string name = episode.fluent_name(i);
    const double first = name.contains(" b0 ") || name == "(bit b0)" ? 0.8 : 0.5;
    const double second = name.starts_with("(bit") ? 1 : name.ends_with(" b0)") ? 0.2 : 0.5;
    EXPECT_NEAR(found.probabilities[i], first * second, 1e-12) << name;
  }
}

// With few steps `paths` is cheap, however many fluents there are.
TEST(Elimination, AgreesWithPathsOnWideModels) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const Episode episode = simulated("random", {{"fluents", 14}, {"accuracy", 0.9}}, 6, seed);
    expect_near(filtered("exact", episode, episode.fluents()), filtered("paths", episode, episode.fluents()),
                1e-9, 1e-9);
  }
}

}  // namespace
}  // namespace lpf
