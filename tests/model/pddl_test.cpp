// Effects, formulas and priors, each worked by hand; then the messages.
#include "tests/model/fixtures.hpp"

namespace lpf {
namespace {

TEST(Effects, ConditionsReadTheOldState) {
  const Source swap = toy(":effect (and (when (a) (and (not (a)) (b))) (when (b) (c)))", "(a)");
  EXPECT_EQ(chance(swap, "(act)", "(and (not (a)) (b) (not (c)))"), 1);
  EXPECT_EQ(chance(swap, "(act) (act)", "(c)"), 1);
}

TEST(Effects, DeletesComeBeforeAdds) {
  EXPECT_EQ(chance(toy(":effect (and (a) (not (a)))", "(a)"), "(act)", "(a)"), 1);
}

TEST(Effects, MissingMassDoesNothing) {
  const Source model = toy(":effect (probabilistic 1/5 (a) .3 (b))");
  EXPECT_NEAR(chance(model, "(act)", "(or (a) (b))"), 0.5, tight);
  EXPECT_NEAR(chance(model, "(act) (act)", "(and (a) (b))"), 2 * 0.2 * 0.3, tight);
}

TEST(Effects, EachBindingDrawsByItself) {
  const std::string all = "(forall (?x) (p ?x))";
  EXPECT_NEAR(chance(toy(":effect (forall (?x) (probabilistic 0.5 (p ?x)))"), "(act)", all), 0.125, tight);
  EXPECT_NEAR(chance(toy(":effect (probabilistic 0.5 (forall (?x) (p ?x)))"), "(act)", all), 0.5, tight);
}

TEST(Effects, OneofIsUniform) {
  EXPECT_NEAR(chance(toy(":effect (oneof (a) (b) (and))"), "(act)", "(a)"), 1.0 / 3, tight);
}

TEST(Effects, DoActsOnlyWhereItsPreconditionHolds) {
  const Source model = toy(":effect (probabilistic 0.8 (do (push)))", "(cpt (a) 0.25)",
                           "(:action push :precondition (a) :effect (b))");
  EXPECT_NEAR(chance(model, "(act)", "(b)"), 0.2, tight);
  EXPECT_NEAR(chance(model, "(act)", "(a)"), 0.25, tight);
}

TEST(Effects, ObservationsReadTheNewStateAndLastOneStep) {
  const Source model = toy(":effect (oneof (a) (and)) :observation (when (a) (probabilistic 0.6 (ping)))", "",
                           "(:observations (ping)) (:action rest)");
  EXPECT_NEAR(chance(model, "(act) (:observe (not (ping)))", "(a)"), 0.2 / 0.7, tight);
  EXPECT_EQ(chance(model, "(act) (:observe (ping)) (rest)", "(ping)"), 0);
}

TEST(Prior, IsUniformOverTheSolutionsOfItsRules) {
  // a; a c; b c
  const Source model = toy("", "(oneof (a) (b)) (or (a) (c))");
  EXPECT_NEAR(chance(model, "", "(a)"), 2.0 / 3, tight);
  EXPECT_NEAR(chance(model, "", "(and (b) (c))"), 1.0 / 3, tight);
}

TEST(Prior, APlainFactSettlesAnOpenAtom) {
  EXPECT_NEAR(chance(toy("", "(oneof (a) (b) (c)) (not (c))"), "", "(a)"), 0.5, tight);
  EXPECT_EQ(chance(toy("", "(unknown (a)) (a)"), "", "(a)"), 1);
}

TEST(Prior, MultiNormalisesChances) {
  EXPECT_NEAR(chance(toy("", "(cpt (a) 0.1) (cpt (b) 0.3) (multi (a) (b))"), "", "(b)"), 0.75, tight);
}

TEST(Prior, FactorsWeighStatesButAreNoEvidence) {
  const Source model = toy("", "(forall (?x) (and (unknown (p ?x)) (factor 3 (p ?x))))");
  const Estimate estimate = answer({.domain = model}, "", "(exactly 2 (p u) (p v) (p w))");
  EXPECT_NEAR(estimate.probabilities[0], 3 * 0.75 * 0.75 * 0.25, tight);
  EXPECT_NEAR(estimate.log_evidence, 0, tight);
}

TEST(Prior, ConstraintsConditionTheStartAndAreEvidenceLater) {
  const Source model = toy(":effect (probabilistic 0.5 (b))", "(unknown (a)) (unknown (b))",
                           "(:constraints (always (not (and (a) (b)))))");
  EXPECT_NEAR(chance(model, "", "(a)"), 1.0 / 3, tight);
  const Estimate after = answer({.domain = model}, "(act)", "(a)");
  EXPECT_NEAR(after.probabilities[0], 0.2, tight);
  EXPECT_NEAR(after.log_evidence, std::log(5.0 / 6), tight);
}

TEST(Pddl, TakesTheLibertiesOfPublicFiles) {
  const Source model{"m",
                     "\xEF\xBB\xBF; caf\xE9\r(DEFINE (DOMAIN d) (:predicates (On ?x -lamp) dark)\r\n"
                     "(:action Flip :parameters\xC2\xA0(?x -lamp) :precondition ()\n"
                     ":effect (and (decrease reward 10) (probabilistic 8e-1 (on ?X)) (not dark))))"
                     "(define (problem p) (:domain other) (:objects L1 - lamp) (:goal 0.99 (on l1)))"};
  EXPECT_NEAR(chance(model, "(flip l1)", "(ON L1)"), 0.8, tight);
}

TEST(Pddl, OneOfSeveralProblemsIsPickedByName) {
  Source model = toy("", "(a)");
  model.text += "\n(define (problem r) (:init (b)))";
  EXPECT_EQ(answer({.domain = model, .problem_name = "R"}, "", "(and (b) (not (a)))").probabilities[0], 1);
  EXPECT_EQ(refusal({.domain = model}),
            "m.pddl:5:1: this file has several problems (q, r); pick one with --problem NAME");
}

TEST(Pddl, MessagesNameThePlaceAndTheWord) {
  const std::vector<std::pair<Source, std::string>> cases{
      {toy(":effect (pp u)"), "2:10: unknown predicate 'pp'; did you mean 'p'?"},
      {toy(":efect (a)"), "2:1: unknown or unsupported part of an action ':efect'; did you mean ':effect'?"},
      {toy(":effect (p)"), "2:9: 'p' takes 1 argument, not 0"},
      {toy(":effect (p ?y)"), "2:12: unknown variable '?y'"},
      {toy(":effect (p nobody)"), "2:12: unknown object 'nobody'"},
      {toy(":effect (probabilistic 0,5 (a))"), "2:24: expected a probability from 0 to 1, found '0,5'"},
      {toy(":effect (probabilistic .6 (a) .5 (b))"),
       "2:9: the chances of this 'probabilistic' sum to 1.1, over 1"},
      {toy(":effect (increase (fuel) 1)"), "2:9: the numeric fluent 'fuel' is not supported"},
      {toy(":effect (do (act))"), "1:62: 'act' is an outcome of itself through 'do'"},
      {toy(":parameters (?x \u2013 lamp)"),
       "2:17: expected a plain '-' before a type, not a typographic dash, found '\u2013'"},
      {toy("", "(a) (not (a))"), "4:5: '(a)' is stated as both true and false"},
      {toy("", "(oneof (a) (b)) (a) (b)"), "3:38: no state satisfies ':init' and the constraints together"},
      {toy("", "(a)))"), "4:6: this ')' closes nothing"},
      {{"m.pddl", "(define (domain d)\n(:predicates (a)\n(:action x))"},
       "2:1: '(:predicates' is never closed"},
  };
  for (const auto& [model, message] : cases) EXPECT_EQ(refusal({.domain = model}), "m.pddl:" + message);
}

}  // namespace
}  // namespace lpf
