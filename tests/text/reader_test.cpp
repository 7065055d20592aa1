#include "filters/text/reader.hpp"

#include <gmock/gmock.h>

#include <random>

#include "filters/logic/errors.hpp"
#include "filters/text/babi.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

using testing::HasSubstr;

const Reader& reader() {
  static const Reader shared;
  return shared;
}

Reply reply(const std::string& story, const std::string& question) {
  return reader().ask({"story", story}, {question}).replies.at(0);
}

double chance_of(const std::string& answer, const Reply& reply) {
  const auto found = std::ranges::find(reply.answers, answer, &Answer::text);
  return found == reply.answers.end() ? 0 : found->probability;
}

std::vector<std::string> filled_in(const std::string& story) {
  std::vector<std::string> lines;
  for (const TraceLine& line : reader().ask({"story", story}, {}).trace) {
    if (line.filled) lines.push_back(line.text);
  }
  return lines;
}

}  // namespace

// Each line of the file is a story, and then questions with their answers.
TEST(Reader, AnswersTheExampleStories) {
  const Source file = read_source(LPF_SOURCE_DIR "/tests/text/stories.txt");
  for (const std::string_view line : split(file.text, "\n")) {
    const auto parts = split(line, "|");
    for (std::size_t i = 1; line[0] != '#' && i < parts.size(); ++i) {
      const std::size_t mark = parts[i].find('?');
      const Reply given = reply(std::string(parts[0]), std::string(parts[i].substr(0, mark + 1)));
      EXPECT_EQ(split(given.answers.empty() ? given.message : given.answers[0].text),
                split(parts[i].substr(mark + 1)))
          << parts[0] << given.question;
    }
  }
}

TEST(Reader, CarriesProbabilitiesThroughActions) {
  // The light is on with 0.3 at first, and a flip reverses that.
  EXPECT_NEAR(chance_of("yes", reply("Ann flipped the switch.", "Is the light on?")), 0.7, 1e-9);
  // Hungry with 0.4, and a meal fails to help one time in ten.
  EXPECT_NEAR(chance_of("no", reply("Ann ate lunch.", "Is Ann hungry?")), 1 - 0.4 * 0.1, 1e-9);
  EXPECT_NEAR(chance_of("maybe", reply("Ann is either in the shed or the attic.", "Is Ann in the shed?")),
              0.5, 1e-9);
}

TEST(Reader, RefinesAGeneralVerbByItsDestination) {
  EXPECT_EQ(chance_of("walking", reply("Ann went to the kitchen.", "How did Ann get to the kitchen?")), 1);
  EXPECT_GT(chance_of("driving", reply("Ann went to the market.", "How did Ann get to the market?")), 0.2);
  EXPECT_GT(chance_of("flying", reply("Ann went to Tokyo.", "How did Ann get to Tokyo?")), 0.5);
}

TEST(Reader, LetsALaterSentenceDecideAPronoun) {
  const std::string story = "Tom and Ben were in the kitchen. Tom thanked Ben. He went to the cellar.";
  const double before = chance_of("cellar", reply(story, "Where is Ben?"));
  EXPECT_GT(before, 0.1);
  EXPECT_LT(before, 0.5);
  EXPECT_NEAR(chance_of("cellar", reply(story + " Tom is in the kitchen.", "Where is Ben?")), 1, 1e-9);
}

TEST(Reader, FillsInTheShortestLikelyPlan) {
  using Lines = std::vector<std::string>;
  EXPECT_EQ(filled_in("John woke up. John took a shower."), Lines{"(go john bathroom)"});
  EXPECT_EQ(filled_in("The gate was locked. Ann opened it."), Lines{"(unlock gate)"});
  EXPECT_EQ(filled_in("The saw is in the shed. Ann went to the attic. She picked up the saw."),
            Lines{"(go ann shed)"});
  EXPECT_EQ(filled_in("Ann went to the shed. She picked up the saw."), Lines{});
}

TEST(Reader, ReportsWhatItDidNotUnderstand) {
  const Report report = reader().ask({"story", "Ann went home. Of the the. Ann sneezed."}, {});
  ASSERT_EQ(report.notes.size(), 2);
  EXPECT_EQ(report.notes[0].sentence, 1);
  EXPECT_THAT(report.notes[1].message, HasSubstr("sneezed"));
  EXPECT_THAT(reply("Ann went home.", "Where is Anne?").message, HasSubstr("did you mean 'Ann'"));
}

TEST(Reader, ScoresBabiFiles) {
  const BabiScore score =
      score_babi(reader(), {"quiz",
                            "1 Ida ran to the barn.\n2 Where is Ida?\tbarn\t1\n3 Ida ran to the pond.\n"
                            "4 Where is Ida?\tbarn\t1\n1 The barn is north of the pond.\n"
                            "2 How do you go from the pond to the barn?\tn\t1\n"});
  EXPECT_EQ(score.questions, 3);
  EXPECT_EQ(score.right, 2);
  EXPECT_EQ(score.mistakes.at(0).line, 4);
  EXPECT_EQ(score.mistakes.at(0).given, "pond");
  EXPECT_THROW(score_babi(reader(), {"quiz", "Ida ran.\n"}), InputError);
}

// Whatever is told, in whatever order, the trace stays possible and nothing is in two places.
TEST(Reader, KeepsTheStateConsistentOnRandomStories) {
  const std::vector<std::vector<std::string>> parts = {
      {"Ann", "Bob", "The cat", "He", "She", "They", "Nobody", "The box"},
      {"took", "left", "put", "did not take", "carried", "gave", "threw", "opened", "ate", "found", "drove"},
      {"the box", "the bag", "it", "two pears", "the car", "Bob", "the shed", "them"},
      {"", "to the shed", "in the bag", "in the box", "to Ann", "from the attic", "on the table", "back",
       "with Bob"}};
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    std::string story = "Ann put the box in the shed. ";
    for (int sentence = 0; sentence < 6; ++sentence) {
      for (const auto& choices : parts) story += choices[random() % choices.size()] + ' ';
      story += ". ";
    }
    const Report report = reader().ask(
        {"story", story}, {"(exists (?x - thing ?p ?q - place) (and (at ?x ?p) (at ?x ?q) (not (= ?p ?q))))",
                           "(exists (?x - thing) (holds ?x ?x))", "Where is the box?"});
    EXPECT_EQ(chance_of("yes", report.replies[0]), 0) << story;
    EXPECT_EQ(chance_of("yes", report.replies[1]), 0) << story;
    double total = 0;
    for (const Answer& answer : report.replies[2].answers) total += answer.probability;
    EXPECT_NEAR(total, 1, 0.03) << story;
  }
}

}  // namespace lpf::text
