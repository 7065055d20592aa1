#include <gmock/gmock.h>

#include <cmath>

#include "filters/logic/errors.hpp"
#include "filters/text/locations/estimate.hpp"
#include "filters/text/shipped.hpp"

namespace lpf::text {
namespace {

using testing::ElementsAre;

double strength(std::string_view name, const Nearness& counts) {
  return std::ranges::find(location_measures(), name, &Measure::name)->strength(counts);
}

TEST(Locations, MeasuresOfATableWorkedByHand) {
  // Of 10 mentions, 5 are near a location that a fifth of all 100 words are near.
  const Nearness counts{100, 10, 20, 5};
  const double kl = 0.5 * std::log(0.5 / 0.2) + 0.5 * std::log(0.5 / 0.8);
  EXPECT_DOUBLE_EQ(strength("raw-nearness", counts), 0.5);
  EXPECT_DOUBLE_EQ(strength("nearness", counts), (5.0 - 2) / (2 + 2));
  EXPECT_DOUBLE_EQ(strength("kl", counts), kl);
  EXPECT_NEAR(strength("mutual-information", counts),
              0.1 * kl + 0.15 * std::log(15.0 / 18) + 0.75 * std::log(75.0 / 72), 1e-15);
  EXPECT_DOUBLE_EQ(strength("correlation", counts), (5.0 * 75 - 5 * 15) / std::sqrt(10.0 * 90 * 20 * 80));
}

TEST(Locations, CountsLemmasAndCompoundsButNotNames) {
  const WordNet wordnet;
  NearnessCounter counter(wordnet, {}, 4);
  counter.add("Two beds in the dining-room, said John; so it was that one more bed came");
  const auto counts = counter.counts();
  ASSERT_EQ(counts.size(), 1);
  ASSERT_EQ(counts.at("bed").size(), 1);
  const Nearness near = counts.at("bed").at("dining room");
  EXPECT_THAT((std::array{near.words, near.object, near.location, near.both}), ElementsAre(16, 2, 9, 1));
}

TEST(Locations, ReadsAssertionsInEachForm) {
  const WordNet wordnet;
  const Assertions assertions =
      read_assertions({"a",
                       "/a/x\t/r/AtLocation\t/c/en/bed/n\t/c/en/hotel_room\t{}\r\n"
                       "/a/x\t/r/AtLocation\t/c/fr/lit\t/c/fr/chambre\t{}\n"
                       "/a/x\t/r/UsedFor\t/c/en/bed\t/c/en/sleep\t{\"text\": \"find rest in bed\"}\n"
                       "You can often find beds in a Hospital.\n"
                       "Something you find in the attic is a bed\n"
                       "Beds are soft.\n"
                       "bed\tbedroom\n"},
                      wordnet);
  ASSERT_EQ(assertions.size(), 1);
  EXPECT_THAT(assertions.at("bed"), ElementsAre("attic", "bedroom", "hospital", "hotel room"));
  EXPECT_THROW(read_assertions({"a", "Beds are soft."}, wordnet), InputError);
}

TEST(Locations, TheShippedTableSumsToOneForEachObject) {
  const LocationTable table = read_locations(shipped("locations.tsv"));
  EXPECT_EQ(table.at("bed")[0].location, "bedroom");
  for (const auto& [object, places] : table) {
    double total = 0;
    for (const Whereabouts& place : places) total += place.probability;
    EXPECT_NEAR(total, 1, 0.01) << object;
  }
}

}  // namespace
}  // namespace lpf::text
