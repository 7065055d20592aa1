#include "filters/model/learning/learn_effects.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "filters/logic/errors.hpp"
#include "filters/methods/filter.hpp"
#include "filters/model/load.hpp"
#include "filters/model/simulate.hpp"

namespace lpf {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string learn(const std::string& trace, bool closed_world = false) {
  return learn_effects({.traces = {{"t", trace}}, .closed_world = closed_world}).text;
}

TEST(LearnEffects, LiftsArgumentsAndCountsOutcomes) {
  const std::string text = learn(
      "(:observe (at a)) 0: (go a b) [1.0] (:observe (at b)) (go b c) (:observe (at b))"
      "(go b c) (:observe (at c)) (GO c a) (:observe (at a))",
      true);
  EXPECT_THAT(text, HasSubstr(":precondition (and (at ?p1) (not (at ?p2)))"));
  EXPECT_THAT(text, HasSubstr("(probabilistic 0.7500 (and (not (at ?p1)) (at ?p2)))"));
}

TEST(LearnEffects, AStepWithAGapOnEitherSideSaysNothing) {
  const std::string text = learn(
      "(:observe (not (on))) (press) (:observe (on)) (wait) (:observe (not (on))) (press) (:observe (not "
      "(on)))"
      "(press) (wait) (:observe (on) 0.9 0.1) (press) (:observe (on))");
  EXPECT_THAT(text, HasSubstr("; from 2 cases\n      (probabilistic 0.5000 (on))"));
}

TEST(LearnEffects, RefusesTracesThatShowNoChange) {
  for (const char* trace : {"", "(go a b) (go b a)", "(:observe (at a)) (go a b) (:observe (at b))"}) {
    EXPECT_THAT([&] { learn(trace); }, ThrowsMessage<InputError>(HasSubstr("no atom is seen to change")));
  }
}

TEST(LearnEffects, NamesThePlaceOfAFault) {
  EXPECT_THAT([] { learn("(go a b)\n(go a)"); }, ThrowsMessage<InputError>(HasSubstr("t:2:")));
  EXPECT_THAT([] { learn("(define (domain d))"); }, ThrowsMessage<InputError>(HasSubstr("--domain")));
}

struct Recovery {
  std::string name;
  std::string domain;
  std::string problem;
  std::string trace;  // after which the true and the learned domain should agree
  std::vector<std::string> queries;
};

std::vector<double> answers(const Recovery& recovery, const Source& domain, const Source& problem) {
  Episode episode(load_model({domain, problem}));
  episode.append({"trace", recovery.trace});
  std::vector<Formula> formulas;
  formulas.reserve(recovery.queries.size());
  for (const std::string& query : recovery.queries) formulas.push_back(episode.query(query));
  return run_filter(find_method(built_in_methods(), "exact"), episode, formulas).probabilities;
}

class Recovers : public testing::TestWithParam<Recovery> {};

TEST_P(Recovers, OutcomeProbabilitiesFromTenThousandSteps) {
  const Recovery& recovery = GetParam();
  const Source domain{"domain", fmt::format("(define (domain d) {})", recovery.domain)};
  const Source problem{"problem", fmt::format("(define (problem p) (:domain d) {})", recovery.problem)};
  Episode episode(load_model({domain, problem}));
  const Source walk{"walk", simulate(episode, 10'000, 1, {.observe_all = true}).trace};
  const std::vector<double> truth = answers(recovery, domain, problem);
  for (const Observations& given : {Observations{{walk}, domain, problem}, Observations{{walk}}}) {
    const std::string learned = learn_effects(given).text;
    // Without the problem, static facts are beyond the learner, and a problem that states them will not load.
    if (!given.problem && recovery.name.starts_with("static")) continue;
    EXPECT_THAT(answers(recovery, {"learned", learned}, problem),
                testing::Pointwise(testing::DoubleNear(0.03), truth))
        << learned;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Domains, Recovers,
    testing::Values(
        Recovery{"conditions",
                 "(:predicates (wet) (painted) (stained)) (:action rain :effect (probabilistic 0.5 (wet) 0.5 "
                 "(not (wet))))"
                 "(:action strip :effect (and (not (painted)) (not (stained))))"
                 "(:action paint :effect (and (when (wet) (probabilistic 0.3 (painted) 0.6 (stained)))"
                 "                            (when (not (wet)) (probabilistic 0.9 (painted)))))",
                 "(:init)",
                 "(rain) (rain) (paint)",
                 {"(wet)", "(and (wet) (painted))", "(painted)", "(stained)", "(and (painted) (stained))"}},
        Recovery{"sweep",
                 "(:types room item) (:predicates (case ?r - room) (at ?o - item ?r - room) (in ?o - item))"
                 "(:action move :parameters (?a ?b - room) :precondition (and (case ?a) (not (case ?b)))"
                 " :effect (probabilistic 0.7 (and (not (case ?a)) (case ?b)"
                 "   (forall (?o - item) (when (in ?o) (and (not (at ?o ?a)) (at ?o ?b)))))))"
                 "(:action put :parameters (?o - item ?r - room) :precondition (and (case ?r) (at ?o ?r))"
                 " :effect (probabilistic 0.8 (in ?o)))"
                 "(:action take :parameters (?o - item) :precondition (in ?o) :effect (not (in ?o)))",
                 "(:objects a b c - room x y z - item) (:init (case a) (at x a) (in x) (at y a) (at z a))",
                 "(put y a) (move a b)",
                 {"(at x b)", "(at y b)", "(at z b)", "(and (case a) (at x b))", "(and (at x b) (at y b))"}},
        Recovery{"scattered",
                 "(:predicates (up ?m)) (:action fix :parameters (?m) :effect (up ?m))"
                 "(:action wait :effect (forall (?m) (probabilistic 0.2 (not (up ?m)))))",
                 "(:objects a b c) (:init (up a) (up b) (up c))",
                 "(wait)",
                 {"(up a)", "(and (up a) (up b))"}},
        Recovery{"alternatives",
                 "(:constants one two three) (:predicates (shows ?f))"
                 "(:action clear :effect (forall (?f) (not (shows ?f))))"
                 "(:action roll :effect (probabilistic 0.5 (shows one) 0.3 (shows two) 0.2 (shows three)))",
                 "(:init)",
                 "(roll)",
                 {"(shows one)", "(shows three)", "(and (shows one) (shows two))"}},
        Recovery{"static_homes",
                 "(:predicates (cat ?p) (at ?m ?p) (scared ?m))"
                 "(:action prowl :parameters (?a ?b) :precondition (and (cat ?a) (or (= ?b a) (= ?b b)))"
                 " :effect (and (not (cat ?a)) (cat ?b)))"
                 "(:action calm :parameters (?m) :precondition (scared ?m) :effect (not (scared ?m)))"
                 "(:action look :parameters (?m)"
                 " :effect (when (exists (?p) (and (cat ?p) (at ?m ?p))) (probabilistic 0.9 (scared ?m))))",
                 "(:objects a b m n) (:init (cat a) (at m a) (at n b))",
                 "(look m) (look n)",
                 {"(scared m)", "(scared n)"}},
        Recovery{
            "static_neighbours",
            "(:predicates (up ?m) (wire ?a ?b)) (:action fix :parameters (?m) :effect (up ?m))"
            "(:action wait :effect (forall (?m) (and (probabilistic 0.1 (not (up ?m)))"
            " (when (exists (?n) (and (wire ?n ?m) (not (up ?n)))) (probabilistic 0.5 (not (up ?m)))))))",
            "(:objects a b c d) (:init (up b) (up c) (up d) (wire a b) (wire b c) (wire c d) (wire d a))",
            "(wait)",
            {"(up b)", "(up c)", "(up d)"}},
        Recovery{"static_facts",
                 "(:predicates (at ?p) (road ?a ?b) (icy ?p))"
                 "(:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b)) :effect (and"
                 " (when (icy ?b) (probabilistic 0.4 (and (not (at ?a)) (at ?b))))"
                 " (when (not (icy ?b)) (and (not (at ?a)) (at ?b)))))",
                 "(:objects a b c) (:init (at a) (icy c) (road a b) (road b c) (road c a) (road b a))",
                 "(go a b) (go b ?to)",
                 {"(at a)", "(at b)", "(at c)"}}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace lpf
