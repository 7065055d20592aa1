#include "filters/model/model.hpp"
#include "tests/model/fixtures.hpp"

namespace lpf {
namespace {

// (b) depends on (a); the rows are on line 4.
ModelSources two_nodes(const std::string& rows, const std::string& init = "", const std::string& end = "\n") {
  return {.domain = toy("", init),
          .prior = {{"n.bif", "variable a { type discrete [ 2 ] { yes, no }; } // the cause" + end +
                                  "variable B { type discrete [ 2 ] { false, true }; }" + end +
                                  "probability ( a ) { table 0.2, 0.8; } probability ( b | a ) {" + end +
                                  rows + "}"}}};
}

TEST(BayesNet, EveryWayOfWritingATableMeansTheSame) {
  for (const char* rows : {"(yes) 0.1, 0.9; (no) 0.7, 0.3;", "(NO) .7 .3; /* order */ (yes) 1e-1 9e-1;",
                           "default 0.7, 0.3; (yes) 0.1, 0.9;", "table 0.1, 0.7, 0.9, 0.3;",
                           "(yes) 0.10005, 0.90045; (no)\xC2\xA0.7,\xE2\x80\x8B.3;"}) {
    EXPECT_NEAR(answer(two_nodes(rows), "(:observe (b))", "(a)").probabilities[0], 0.18 / 0.42, tight)
        << rows;
  }
}

TEST(BayesNet, StatesAndDoubleUnderscoresSpellArguments) {
  const auto net = [](const std::string& name, const std::string& states) {
    return ModelSources{.domain = toy(""),
                        .prior = {{"n.bif", "variable " + name + " { type discrete [2] {" + states +
                                                "}; } probability (" + name + ") { table 0.3 0.7; }"}}};
  };
  EXPECT_NEAR(answer(net("p", "u, w"), "", "(and (p w) (not (p u)))").probabilities[0], 0.7, tight);
  EXPECT_NEAR(answer(net("p__v", "yes, no"), "", "(p v)").probabilities[0], 0.3, tight);
  EXPECT_THAT(load_model(net("mood", ">=7.5, <7.5"))->hidden_nodes, testing::ElementsAre("mood"));
}

TEST(BayesNet, MessagesNameThePlaceAndTheWord) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"(yes) 0.1, 0.9;", "3:53: 'b' lacks the row (no)"},
      {"(yes) 0.1, 0.8;", "4:1: a row of 'b' sums to 0.9, not 1"},
      {"(yes) 0,1 0,9;", "4:7: 'b' needs 2 numbers here, not 4"},
      {"(yse) 0.1, 0.9;", "4:2: 'yse' is no state of 'a'; did you mean 'yes'?"},
      {"(no) 1 0; (no) 0 1;", "4:11: this row of 'b' is given twice"},
      {"(no) 1 0; table 0 0 1 1;", "4:11: this row of 'b' is given twice"},
  };
  for (const auto& [rows, message] : cases) {
    for (const char* end : {"\n", "\r\n", "\r"})
      EXPECT_EQ(refusal(two_nodes(rows, "", end)), "n.bif:" + message);
  }
  EXPECT_EQ(refusal(two_nodes("default 1 0;", "(a)")),
            "n.bif:1:10: 'a' sets (a), which :init in m.pddl sets too");
}

TEST(BayesNet, ACycleIsRefused) {
  const Source net{"n.bif",
                   "variable a { type discrete [2] {yes no}; } probability (a | a) { default 1 0; }"};
  EXPECT_EQ(refusal({.domain = toy(""), .prior = net}), "n.bif:1:10: 'a' is its own ancestor");
}

}  // namespace
}  // namespace lpf
