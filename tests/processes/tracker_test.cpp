#include "filters/text/process/tracker.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "filters/text/process/evaluation.hpp"
#include "filters/text/process/minimise.hpp"
#include "filters/text/process/training.hpp"

namespace lpf::text {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Processes : public testing::Test {
 protected:
  WordNet wordnet;
  Parser parser{wordnet};
  Method exact = find_method(built_in_methods(), "exact");
};

TEST(Minimise, FindsThePosteriorMode) {
  // (w - 3)^2 + w^2 is least at 1.5, and 10 (v + 1)^2 + v^2 at -10/11.
  const auto loss = [](std::span<const double> w, std::span<double> gradient) {
    gradient[0] += 2 * (w[0] - 3);
    gradient[1] += 20 * (w[1] + 1);
    return std::pow(w[0] - 3, 2) + 10 * std::pow(w[1] + 1, 2);
  };
  EXPECT_THAT(minimise(loss, 2, 2),
              ElementsAre(testing::DoubleNear(1.5, 1e-3), testing::DoubleNear(-10.0 / 11, 1e-3)));
}

TEST_F(Processes, TheLongerNameWinsAndPronounsGoToTheTopic) {
  const Reading reading = read_process(
      {{"The water vapor rises.", "It cools.", "Drops of water fall."}, {"water", "steam; water vapor"}},
      parser, wordnet);
  const auto& water = reading.participants[0].mentions;
  const auto& vapor = reading.participants[1].mentions;
  EXPECT_THAT(water[0], IsEmpty());
  EXPECT_THAT(vapor[0], ElementsAre(Mention{Match::name, 1, 2, 2}));
  EXPECT_THAT(vapor[1], ElementsAre(Mention{Match::pronoun, 0, 0, 0}));
  EXPECT_EQ(reading.roles(2, water[2].at(0)).at(0).name, "alone");
}

// The ice is unlikely at the start and the first sentence seldom makes it, but the second surely destroys it.
TEST_F(Processes, ALaterPreconditionDecidesAnEarlierState) {
  const Source weights{"weights",
                       "change\tstart: any\t2\t0\t0\t0\t0\t0\t0\n"
                       "change\tany\t5\t5\t0\t0\t0\t0\t0\n"
                       "change\ttheme of melt\t0\t0\t0\t0\t30\t0\t0\n"};
  const Tracker tracker(parser, wordnet, read_weights(weights));
  EXPECT_THAT(tracker.track({{"The sun shines.", "The ice glitters."}, {"ice"}}, exact).histories[0],
              testing::Each(EntityState{}));
  const History history = tracker.track({{"The sun shines.", "The ice melts."}, {"ice"}}, exact).histories[0];
  EXPECT_TRUE(history[0].exists);
  EXPECT_TRUE(history[1].exists);
  EXPECT_FALSE(history[2].exists);
}

TEST_F(Processes, LearnsWhatVerbsDoAndAppliesItToOtherNouns) {
  const auto story = [](const std::string& thing, const std::string& place) {
    return LabelledProcess{thing,
                           {{"The " + thing + " appears.", "The " + thing + " rolls into the " + place + ".",
                             "The " + thing + " burns."},
                            {thing}},
                           {{{}, {true}, {true, place}, {}}}};
  };
  std::vector<LabelledProcess> stories;
  for (const char* thing : {"ball", "log", "barrel", "wheel", "apple"}) {
    for (const char* place : {"cave", "river", "ditch", "barn"}) stories.push_back(story(thing, place));
  }
  const OutcomeWeights learned = learn_weights(stories, parser, wordnet);
  const OutcomeWeights reread = read_weights({"weights", write_weights(learned)});
  EXPECT_EQ(reread.changes, learned.changes);
  EXPECT_EQ(reread.places, learned.places);
  const LabelledProcess fresh = story("coin", "gutter");
  EXPECT_EQ(Tracker(parser, wordnet, reread).track(fresh.process, exact).histories, fresh.histories);
  EXPECT_THAT(tabulate_verbs(stories, parser, wordnet),
              testing::HasSubstr("# roll\talone\t20\t0.00\t0.00\t1.00\t0.00\n"));
}

TEST(Folds, HoldOutEachStoryOnceAndNeverTrainOnIt) {
  std::vector<LabelledProcess> stories;
  for (const char id : std::string("abcdefg")) stories.push_back({{id}});
  std::string held_out;
  for (std::size_t f = 0; f < 3; ++f) {
    const Fold fold = fold_of(stories, f, 3);
    EXPECT_EQ(fold.training.size() + fold.held_out.size(), stories.size());
    for (const LabelledProcess& story : fold.held_out) {
      held_out += story.id;
      EXPECT_EQ(std::ranges::count(fold.training, story.id, &LabelledProcess::id), 0);
    }
  }
  EXPECT_EQ(held_out, "abcdefg");
}

}  // namespace
}  // namespace lpf::text
