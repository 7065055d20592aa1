// Small files that stand for huge models are refused before the work is done.
#include "tests/model/fixtures.hpp"

namespace lpf {
namespace {

using testing::HasSubstr;

std::string nested(std::size_t depth) {
  return repeated("(not ", depth) + "(a)" + repeated(")", depth);
}

TEST(Limits, Nesting) {
  EXPECT_EQ(chance(toy("", "(a)"), "", nested(398)), 1);
  EXPECT_THAT(refusal({.domain = toy("")}, nested(100'000)),
              HasSubstr("t.plan:1:2001: nested past the limit of 400"));
}

TEST(Limits, ChainsOfDoCountAsNesting) {
  std::string actions;
  for (int i = 0; i < 1000; ++i)
    actions += "(:action a" + std::to_string(i) + " :effect (do (a" + std::to_string(i + 1) + ")))";
  EXPECT_THAT(refusal({.domain = toy("", "", actions + "(:action a1000)")}),
              HasSubstr("limit of 400 levels"));
}

TEST(Limits, VariablesAndEither) {
  EXPECT_THAT(refusal({.domain = toy(":parameters (" + numbered("?x", 201) + ")")}),
              HasSubstr("'?x200' is past the limit of 200 variables"));
  EXPECT_THAT(refusal({.domain = toy(":parameters (?x - (either" + numbered("t", 201) + "))")}),
              HasSubstr("'either' is past the limit of 200 types"));
}

TEST(Limits, InitCountsBindingsTimesTheirSize) {
  for (const std::string& item :
       {"(forall (" + numbered("?x", 30) + ") (a))",
        "(forall (" + numbered("?x", 30) + " - object ?y - nothing) (a))",
        "(forall (" + numbered("?x", 10) + ") (or" + repeated(" (a)", 1000) + "))"}) {
    EXPECT_EQ(refusal({.domain = toy("", item)}),
              "m.pddl:4:1: 'forall' takes :init past the limit of 20000000 words");
  }
}

TEST(Limits, ObjectsTimesTypes) {
  std::string types;
  for (int i = 0; i < 5000; ++i) types += " t" + std::to_string(i) + " - t" + std::to_string(i + 1);
  const Source model = toy("", "", "(:types" + types + ") (:constants" + numbered("o", 5000) + " - t0)");
  EXPECT_THAT(refusal({.domain = model}), HasSubstr("limit of 20000000 pairs of an object and a type"));
}

TEST(Limits, Grounding) {
  EXPECT_THAT(refusal({.domain = toy(":effect (forall (" + numbered("?x", 30) + ") (p ?x0))")}, "(act)"),
              HasSubstr("t.plan:1:1: '(act)' grounds past the limit"));
}

TEST(Limits, BayesNetTables) {
  std::string net;
  for (int i = 0; i < 70; ++i) net += "variable n" + std::to_string(i) + " { type discrete [2] {yes no}; }";
  net += "variable a { type discrete [2] {yes no}; } probability (a |" + numbered("n", 70) +
         ") { default 1 0; }";
  EXPECT_THAT(refusal({.domain = toy(""), .prior = {{"n.bif", net}}}), HasSubstr("limit of 1000000 entries"));
}

}  // namespace
}  // namespace lpf
