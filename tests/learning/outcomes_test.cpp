#include "filters/model/learning/outcomes.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "filters/logic/random.hpp"
#include "filters/model/learning/mixture.hpp"

namespace lpf::learning {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

TEST(Mixture, CountsWhatIsInPlainSight) {
  const std::vector<Sighting> sightings{{.made = 1}, {.not_made = 1}};
  const Mixture mixture = fit_mixture(sightings, std::vector{3.0, 1.0}, 0.5);
  EXPECT_THAT(mixture.outcomes, ElementsAre(0, 1));
  EXPECT_THAT(mixture.chances, ElementsAre(0.25, 0.75));
  EXPECT_DOUBLE_EQ(mixture.score, 3 * std::log(0.75) + std::log(0.25) - 0.5);
}

// 30 times only the first change could show. They are the joint outcome, not one of their own.
TEST(Mixture, CreditsAPartlyHiddenOutcome) {
  const std::vector<Sighting> sightings{{.made = 3}, {.made = 1}, {.not_made = 3}};
  const Mixture mixture = fit_mixture(sightings, std::vector{50.0, 30.0, 20.0}, 2);
  EXPECT_THAT(mixture.outcomes, ElementsAre(0, 3));
  EXPECT_THAT(mixture.chances, ElementsAre(DoubleNear(0.2, 1e-12), DoubleNear(0.8, 1e-12)));
}

TEST(Rules, FindTheOneContextThatMattersAmongNoise) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Random random(seed);
    Cases cases{std::vector<Column>(20), std::vector<Column>(1)};
    for (int row = 0; row < 4000; ++row) {
      for (Column& context : cases.contexts) context.push_back(truth(random.uniform() < 0.5));
      cases.changes[0].push_back(truth(cases.contexts[7].back() == Truth::no && random.uniform() < 0.6));
    }
    const std::vector<Rule> rules = learn_rules(cases);
    ASSERT_EQ(rules.size(), 1);
    EXPECT_THAT(rules[0].when, ElementsAre(std::pair(7, false)));
    EXPECT_NEAR(rules[0].outcomes.at(0).chance, 0.6, 0.03);
  }
}

TEST(Rules, KeepIndependentDrawsApartAndExclusiveOnesTogether) {
  Cases cases{{}, std::vector<Column>(3)};
  for (int row = 0; row < 400; ++row) {
    cases.changes[0].push_back(truth(row % 4 == 0));
    cases.changes[1].push_back(truth(row % 4 != 0));
    cases.changes[2].push_back(truth(row < 200));
  }
  const std::vector<Rule> rules = learn_rules(cases);
  ASSERT_EQ(rules.size(), 2);
  ASSERT_EQ(rules[0].outcomes.size(), 2);
  EXPECT_THAT(rules[0].outcomes[0].changes, ElementsAre(1));
  EXPECT_EQ(rules[0].outcomes[0].chance, 0.75);
  EXPECT_THAT(rules[1].outcomes.at(0).changes, ElementsAre(2));
  EXPECT_EQ(rules[1].outcomes[0].chance, 0.5);
}

}  // namespace
}  // namespace lpf::learning
