#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "filters/logic/circuit.hpp"
#include "filters/logic/diagrams.hpp"
#include "filters/logic/hash_index.hpp"

namespace lpf {
namespace {

TEST(Formulas, EqualFormulasAreOneNode) {
  Formulas formulas;
  const Formula a = formulas.atom(0);
  const Formula b = formulas.atom(1);
  EXPECT_EQ(formulas.both(a, b), formulas.all(std::array{b, always, a, b}));
  EXPECT_EQ(formulas.either(a, b), !formulas.both(!b, !a));
  EXPECT_EQ(formulas.both(a, !a), never);
  EXPECT_EQ(formulas.any(std::array{a, b, !a}), always);
  EXPECT_EQ(formulas.conjuncts(formulas.both(formulas.both(a, !b), formulas.atom(2))).size(), 3U);
}

TEST(Formulas, ExactlyCountsInEveryState) {
  constexpr std::uint32_t size = 6;
  Formulas formulas;
  std::vector<Formula> atoms(size);
  std::vector<Formula> counts;
  for (Atom atom = 0; atom < size; ++atom) atoms[atom] = formulas.atom(atom);
  for (std::size_t count = 0; count <= size + 1; ++count) counts.push_back(formulas.exactly(count, atoms));
  const Circuit circuit(formulas, counts);
  for (std::uint32_t state = 0; state < 1U << size; ++state) {
    const auto holds =
        circuit.evaluate([&](const Formulas::Node& gate) { return (state >> gate.first & 1) != 0; });
    for (int count = 0; count < std::ssize(counts); ++count)
      EXPECT_EQ(holds[count], std::popcount(state) == count);
  }
}

// Seven hashes for 500 things: nearly every search has to step over others, also while the index grows.
TEST(HashIndex, TellsApartThingsWithTheSameHash) {
  HashIndex index;
  std::vector<std::uint64_t> things;
  const auto is = [&](std::uint64_t thing) {
    return [&things, thing](std::uint32_t number) { return things[number] == thing; };
  };
  EXPECT_FALSE(index.find(0, is(0)));
  for (std::uint64_t thing = 0; thing < 1000; thing += 2) {
    ASSERT_EQ(index.insert(thing % 7, things.size(), is(thing)), thing / 2);
    things.push_back(thing);
  }
  for (std::uint64_t thing = 0; thing < 1000; thing += 2) {
    EXPECT_EQ(index.insert(thing % 7, things.size(), is(thing)), thing / 2);
    EXPECT_EQ(index.find(thing % 7, is(thing)), thing / 2);
    EXPECT_FALSE(index.find((thing + 1) % 7, is(thing + 1)));
  }
  index.clear();
  EXPECT_FALSE(index.find(0, is(0)));
}

TEST(Weight, KeepsItsDigitsFarBelowTheRangeOfADouble) {
  Weight tiny(1);
  for (int i = 0; i < 5000; ++i) tiny *= Weight(0.1);
  EXPECT_NEAR(tiny.log(), -5000 * std::numbers::ln10, 1e-8);
  EXPECT_DOUBLE_EQ((tiny / (tiny + tiny * Weight(3))).value(), 0.25);
  EXPECT_EQ((tiny + Weight(1)).value(), 1);
  EXPECT_EQ(Weight() + tiny, tiny);
  EXPECT_TRUE(Weight() < tiny && tiny < Weight(1e-300));
}

TEST(Weight, AddsAcrossAChangeOfScale) {
  EXPECT_DOUBLE_EQ((Weight(0x1p-256) + Weight(0x1p-257)).value(), 0x1.8p-256);
  EXPECT_DOUBLE_EQ((Weight(0x1p-257) + Weight(0x1p-256)).value(), 0x1.8p-256);
}

// Combinations are right with 0.5, 0.3 and 0.2. Ruling out the second leaves 5/7 and 2/7.
TEST(Diagrams, ConditionOnAManyValuedChoice) {
  Diagrams diagrams;
  const Draw right = diagrams.add_draw(std::array{0.5, 0.3, 0.2});
  Reasoner reasoner(diagrams);
  Knowledge knowledge;
  EXPECT_DOUBLE_EQ(reasoner.weigh(knowledge, reasoner.outcome(right, 1), 0, 1).value(), 0.7);
  EXPECT_DOUBLE_EQ(reasoner.probability(knowledge, reasoner.outcome(right, 0)).value(), 5.0 / 7);
  EXPECT_TRUE(reasoner.weigh(knowledge, reasoner.outcome(right, 1), 1, 0).zero());
}

TEST(Diagrams, KeepIndependentEvidenceApartUntilAFormulaSpansIt) {
  Diagrams diagrams;
  const std::array coins{diagrams.add_draw(std::array{0.5, 0.5}), diagrams.add_draw(std::array{0.5, 0.5})};
  Reasoner reasoner(diagrams);
  const Diagram first = reasoner.outcome(coins[0], 1);
  const Diagram second = reasoner.outcome(coins[1], 1);
  Knowledge knowledge;
  reasoner.weigh(knowledge, first, 0.9, 0.1);
  reasoner.weigh(knowledge, second, 0.2, 0.8);
  EXPECT_EQ(knowledge.size(), 2U);
  EXPECT_NEAR(reasoner.weigh(knowledge, reasoner.select(first, 1, second), 1, 0).value(), 1 - 0.1 * 0.8,
              1e-12);
  EXPECT_EQ(knowledge.size(), 1U);
  EXPECT_NEAR(reasoner.probability(knowledge, second).value(), 0.2 / 0.92, 1e-12);
}

}  // namespace
}  // namespace lpf
