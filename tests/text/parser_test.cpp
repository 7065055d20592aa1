#include <gtest/gtest.h>

#include "tests/text/fixtures.hpp"

namespace lpf::text {
namespace {

std::string clauses(std::string_view sentence) {
  std::string text;
  for (const Clause& clause : parser().parse(sentence).at(0).clauses) {
    text += (text.empty() ? "" : "; ") + describe(clause);
  }
  return text;
}

std::vector<std::string> sentences(const std::string& text) {
  std::vector<std::string> found;
  for (const Sentence& sentence : split_sentences({"story", text})) found.push_back(sentence.text);
  return found;
}

}  // namespace

TEST(Parser, UndoesGrammar) {
  EXPECT_EQ(clauses("The crate was carried upstairs by the driver."),
            "carry(subject driver, object crate, upstairs)");
  EXPECT_EQ(clauses("Ann picked the cup up and gave Bob a spoon."),
            "pick up(subject Ann, object cup); give(subject Ann, object spoon, indirect Bob)");
  EXPECT_EQ(clauses("The book that Maria borrowed is on the table."),
            "relative: borrow(subject Maria, object book); be(subject book, on table)");
  EXPECT_EQ(clauses("Before leaving the house, Nadia locked the door."),
            "before: leave(subject Nadia, object house); lock(subject Nadia, object door)");
  EXPECT_EQ(clauses("Ann put the milk in the fridge and the bread on the table."),
            "put(subject Ann, object milk, in fridge); put(subject Ann, object bread, on table)");
  EXPECT_EQ(clauses("Who did Fred give the ball to?"), "give(subject Fred, object ball, to Who)");
}

TEST(Parser, MarksWhatIsNotAsserted) {
  EXPECT_EQ(clauses("Tom hoped to go to the beach."),
            "hope(subject Tom); to: wish go(subject Tom, to beach)");
  EXPECT_EQ(clauses("If it rains, Ben will take the bus."),
            "if: condition rain(); condition take(subject Ben, object bus)");
  EXPECT_EQ(clauses("Ann forgot to lock the door."),
            "forget(subject Ann); to: not lock(subject Ann, object door)");
  EXPECT_EQ(clauses("Heat the water."), "command heat(object water)");
}

TEST(Sentences, EndAtStopsButNotAtTitlesOrWraps) {
  using List = std::vector<std::string>;
  EXPECT_EQ(sentences("Ann met Mrs. Li at\r\nthe  bank. She didn\u2019t stay."),
            (List{"Ann met Mrs. Li at the bank.", "She didn't stay."}));
  EXPECT_EQ(sentences("1. Ann left\n2. Bob came\n\nHe sat"), (List{"Ann left", "Bob came", "He sat"}));
}

}  // namespace lpf::text
