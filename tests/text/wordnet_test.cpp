#include <gtest/gtest.h>

#include "filters/logic/errors.hpp"
#include "tests/text/fixtures.hpp"

namespace lpf::text {

TEST(WordNet, FindsBaseForms) {
  EXPECT_EQ(wordnet().lemma("mice", Pos::noun), "mouse");
  EXPECT_EQ(wordnet().lemma("boxes", Pos::noun), "box");
  EXPECT_EQ(wordnet().lemma("glass", Pos::noun), "glass");
  EXPECT_EQ(wordnet().lemma("went", Pos::verb), "go");
  EXPECT_EQ(wordnet().lemma("hoped", Pos::verb), "hope");
  EXPECT_EQ(wordnet().lemma("hopped", Pos::verb), "hop");
  EXPECT_EQ(wordnet().lemma("bigger", Pos::adjective), "big");
  EXPECT_EQ(wordnet().lemma("kitchen", Pos::verb), "");
}

TEST(WordNet, ClimbsHypernyms) {
  const SynsetId kitchen = wordnet().sense("kitchen", Pos::noun, 1);
  EXPECT_TRUE(wordnet().is_a(kitchen, wordnet().sense("room", Pos::noun, 1)));
  EXPECT_FALSE(wordnet().is_a(kitchen, wordnet().sense("animal", Pos::noun, 1)));
}

TEST(WordNet, CountsSenses) {
  const auto senses = wordnet().senses("walk", Pos::verb);
  EXPECT_GT(senses.at(0).count, 10 * senses.at(1).count);
  EXPECT_EQ(wordnet().synset(senses[0].id).topic, 38);
}

TEST(WordNet, SaysWhenItsFilesAreMissing) {
  EXPECT_THROW(WordNet("/no/such/folder"), InputError);
}

}  // namespace lpf::text
