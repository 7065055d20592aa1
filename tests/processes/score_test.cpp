#include "filters/text/process/score.hpp"

#include <gtest/gtest.h>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

History history(std::string_view states) {
  History result;
  for (const std::string_view state : split(states, ",")) {
    result.push_back({state != "-", state == "-" || state == "?" ? "" : std::string(state)});
  }
  return result;
}

// Water moves to the leaf and there becomes sugar.
LabelledProcess plant() {
  return {"1",
          {{"", "", "", ""}, {"water; sap", "sugar"}},
          {history("soil,leaf,-,-,-"), history("-,-,leaf,leaf,leaf")}};
}

TEST(Score, IsFullForTheLabelsWhateverTheWordingOfPlaces) {
  const std::vector<History> guess{history("The soils,Leaf,-,-,-"), history("-,-,Leaf,Leaf,Leaf")};
  EXPECT_EQ(overall(score_process(plant(), guess)).f1(), 1);
}

TEST(Score, SayingNothingIsPreciseAndRecallsNothing) {
  const Agreement score = overall(score_process(plant(), std::vector(2, history("?,?,?,?,?"))));
  EXPECT_EQ(score.precision, 1);
  EXPECT_EQ(score.recall, 0);
}

TEST(Score, GivesAThirdForEachSlotOfAMoveOrConversion) {
  const ProcessScore score =
      score_process(plant(), std::vector{history("?,leaf,-,-,-"), history("-,-,stem,root,root")});
  EXPECT_EQ(score[0].f1(), 1);
  EXPECT_EQ(score[1].f1(), 1);
  EXPECT_DOUBLE_EQ(score[2].precision, (1 + 1 + 0.5) / 3);  // {leaf, stem} against {leaf}
  EXPECT_DOUBLE_EQ(score[3].precision, (2.0 / 3 + 0) / 2);  // the second move never happened
  EXPECT_DOUBLE_EQ(score[3].recall, 2.0 / 3);
}

TEST(Score, AConversionMaySpanTwoStepsAndDatesFromTheFirst) {
  const auto conversions = [](std::string_view water, std::string_view sugar) {
    return score_process(plant(), std::vector{history(water), history(sugar)})[2].recall;
  };
  EXPECT_EQ(conversions("soil,leaf,-,-,-", "-,-,-,leaf,leaf"), 1);
  EXPECT_EQ(conversions("leaf,-,-,-,-", "-,-,leaf,leaf,leaf"), 0);
}

}  // namespace
}  // namespace lpf::text
