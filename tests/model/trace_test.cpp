#include "tests/model/fixtures.hpp"

namespace lpf {
namespace {

Source marking() {
  return toy(":parameters (?x) :precondition (not (p ?x)) :effect (p ?x)", "(cpt (p u) 0.5) (cpt (a) 0.5)",
             "(:action pair :parameters (?x ?y) :effect (when (= ?x ?y) (b)))");
}

TEST(Trace, APreconditionIsEvidence) {
  EXPECT_NEAR(answer({.domain = marking()}, "(act u)", "()").log_evidence, std::log(0.5), tight);
}

TEST(Trace, AnUnknownArgumentIsUniformAndThenWeighed) {
  // u, v and w weigh 1/2, 1 and 1.
  EXPECT_NEAR(chance(marking(), "(act ?what)", "(p v)"), 0.4, tight);
}

TEST(Trace, ARepeatedUnknownIsOneObject) {
  EXPECT_NEAR(chance(marking(), "(pair ?x ?x)", "(b)"), 1, tight);
  EXPECT_NEAR(chance(marking(), "(pair ?x ?y)", "(b)"), 1.0 / 3, tight);
}

TEST(Trace, AlternativesAreWeighedByTheirPreconditions) {
  EXPECT_NEAR(chance(marking(), "(probabilistic 0.8 (act u) 0.2 (act v))", "(p v)"), 0.2 / 0.6, tight);
}

TEST(Trace, AReadingFollowsBayesRule) {
  EXPECT_NEAR(chance(marking(), "(:observe (a) 0.9 0.2)", "(a)"), 0.9 / 1.1, tight);
}

TEST(Trace, PlannersMarksAreReadPast) {
  for (const char* trace : {"0: (act v)", "0.000: (ACT V) [1.000]\r\n; cost = 1", "0.000 : (act v) [ 1.0 ]",
                            "1. (act v)", "0.0003: (act v) [D:1.0000; C:0.1000]"}) {
    EXPECT_EQ(chance(marking(), trace, "(p v)"), 1) << trace;
  }
}

TEST(Trace, LikelihoodsOutsideTheirReadingAreNotTakenForTimes) {
  for (const char* rest : {" 0.9 0.2", " 0.9 0.2 (act v)", " 0.9\n(act v)", " 0.9"}) {
    EXPECT_EQ(refusal({.domain = marking()}, std::string("(:observe (a))") + rest),
              "t.plan:1:16: '0.9' stands outside parentheses; expected (ACTION ...) or (:observe ...)");
  }
}

TEST(Trace, MessagesNameThePlaceAndTheWord) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"(act v)\n(atc w)", "2:2: unknown action 'atc'; did you mean 'act'?"},
      {"(observe (a))", "1:2: unknown action 'observe'; did you mean ':observe'?"},
      {"(act u v)", "1:1: 'act' takes 1 argument, not 2"},
      {"(:observe (a) 0.9)", "1:1: ':observe' takes one formula, and then two likelihoods or none"},
      {"(probabilistic 0.5 (act v))", "1:1: the alternatives of this 'probabilistic' sum to 0.5, not 1"},
      {"(act v)\r(act w", "2:1: '(act' is never closed"},
  };
  for (const auto& [trace, message] : cases)
    EXPECT_EQ(refusal({.domain = marking()}, trace), "t.plan:" + message);
}

TEST(Trace, AnImpossibleItemIsNamed) {
  EXPECT_EQ(refusal<ImpossibleTrace>({.domain = marking()}, "(act v)\n(act v)"),
            "t.plan:2:1: (act v) has probability 0: its precondition cannot hold");
}

TEST(Simulate, ReportsWhatItsSensorsSee) {
  Episode episode(load_model({.domain = toy(":precondition (not (a)) :effect (a) :observe (a)")}));
  const Simulation walk = simulate(episode, 5, 1);
  EXPECT_EQ(walk.trace, "(act)\n(:observe (a))\n");
  EXPECT_EQ(walk.truth, std::vector{true});
}

}  // namespace
}  // namespace lpf
