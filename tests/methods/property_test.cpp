// Every method against brute force, on seeded random models.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "filters/logic/errors.hpp"
#include "tests/methods/brute_force.hpp"
#include "tests/methods/support.hpp"

namespace lpf {
namespace {

struct Loaded {
  explicit Loaded(std::uint64_t seed, bool with_trace = true)
      : worked(random_worked_case(seed)),
        episode(episode_of(worked.domain, worked.problem,
                           with_trace ? fmt::format("{}", fmt::join(worked.items, "\n")) : "")),
        truth{.log_evidence = worked.log_evidence, .probabilities = worked.probabilities} {
    for (const std::string& query : worked.queries) queries.push_back(episode.query(query));
  }

  WorkedCase worked;
  Episode episode;
  Estimate truth;
  std::vector<Formula> queries;
};

TEST(BruteForce, ExactMethodsAgreeWithIt) {
  int impossible = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    const Loaded loaded(seed);
    impossible += loaded.worked.impossible_item ? 1 : 0;
    for (const char* method : {"exact", "paths", "auto"}) {
      SCOPED_TRACE(fmt::format("seed {}, {}", seed, method));
      const auto run = [&] { return filtered(method, loaded.episode, loaded.queries); };
      if (const auto item = loaded.worked.impossible_item) {
        EXPECT_THAT(run, testing::ThrowsMessage<ImpossibleTrace>(
                             testing::StartsWith(fmt::format("trace.plan:{}:", *item + 1))));
      } else {
        expect_near(run(), loaded.truth, 1e-9, 1e-9);
      }
    }
  }
  EXPECT_THAT(impossible, testing::AllOf(testing::Gt(20), testing::Lt(300)));
}

TEST(BruteForce, AskingAfterEveryItemChangesNothing) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Loaded loaded(seed, false);
    if (loaded.worked.impossible_item) continue;
    const auto filter = find_method(built_in_methods(), "auto").make(loaded.episode, {});
    Estimate last;
    for (const std::string& item : loaded.worked.items) {
      loaded.episode.append({"trace.plan", item});
      filter->advance();
      last = filter->estimate(loaded.queries);
    }
    expect_near(last, loaded.truth, 1e-9, 1e-9);
  }
}

// Most of these models leave room for every particle, and then any split into sampled and exact must be
// exact.
TEST(BruteForce, AutosParticlesAgreeWithItWhateverIsSampled) {
  int cases = 0;
  int exact = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Loaded loaded(seed);
    if (loaded.worked.impossible_item) continue;
    Random random(seed);
    std::vector<bool> sampled;
    while (sampled.size() < loaded.episode.atoms().size()) sampled.push_back(random.below(3) < seed % 4);
    const Estimate found = forced_to_sample(loaded.episode, loaded.queries, sampled, 2e4);
    const double error = std::ranges::max(found.errors);
    expect_near(found, loaded.truth, 6 * error, 0.05);
    ++cases;
    exact += std::abs(found.probabilities.back() - loaded.truth.probabilities.back()) +
                         std::abs(found.log_evidence - loaded.truth.log_evidence) <
                     1e-9
                 ? 1
                 : 0;
  }
  EXPECT_GT(exact, 2 * cases / 3);
}

TEST(BruteForce, SamplersConvergeToIt) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Loaded loaded(seed);
    if (loaded.worked.impossible_item || loaded.worked.log_evidence < -4) continue;
    for (const char* method : {"smc", "scai", "sr-actions", "s-actions"}) {
      SCOPED_TRACE(fmt::format("seed {}, {}", seed, method));
      expect_near(filtered(method, loaded.episode, loaded.queries, {.particles = 20'000}), loaded.truth, 0.03,
                  0.1);
    }
  }
}

}  // namespace
}  // namespace lpf
