// Carried things are held relative to their carrier. `paths` knows nothing of that, and so can judge it.
#include <fmt/core.h>

#include "filters/logic/errors.hpp"
#include "tests/methods/support.hpp"

namespace lpf {
namespace {

// The first five actions keep a thing where its van is. The others do not.
constexpr std::string_view vans = R"(
  (:types thing van room)
  (:predicates (at ?t - thing ?r - room) (parked ?v - van ?r - room) (in ?t - thing ?v - van))
  (:action drive :parameters (?v - van ?to - room) :effect (probabilistic 0.75 (forall (?r - room) (and
    (when (= ?r ?to) (and (parked ?v ?r) (forall (?t - thing) (when (in ?t ?v) (at ?t ?r)))))
    (when (not (= ?r ?to)) (and (not (parked ?v ?r)) (forall (?t - thing) (when (in ?t ?v) (not (at ?t ?r))))))))))
  (:action shuttle :parameters (?v - van ?from ?to - room) :effect (when (parked ?v ?from) (and
    (not (parked ?v ?from)) (parked ?v ?to)
    (forall (?t - thing) (when (in ?t ?v) (and (not (at ?t ?from)) (at ?t ?to)))))))
  (:action load :parameters (?t - thing ?v - van) :effect (probabilistic 0.8
    (when (and (exists (?r - room) (and (at ?t ?r) (parked ?v ?r))) (forall (?w - van) (not (in ?t ?w))))
      (in ?t ?v))))
  (:action unload :parameters (?t - thing ?v - van) :effect (probabilistic 0.6 (not (in ?t ?v))))
  (:action shake :parameters (?v - van) :effect (forall (?t - thing) (not (in ?t ?v))))
  (:action tie :parameters (?t - thing ?v - van) :effect (in ?t ?v))
  (:action copy :parameters (?t - thing ?r - room) :effect (at ?t ?r))
  (:action tow :parameters (?v - van ?r - room) :effect (probabilistic 0.5 (not (parked ?v ?r)))))";

constexpr std::string_view yard = R"(
  (:objects t0 t1 - thing v0 v1 - van r0 r1 r2 - room)
  (:init (forall (?t - thing) (oneof (at ?t r0) (at ?t r1) (at ?t r2)))
         (oneof (parked v0 r0) (parked v0 r1)) (parked v1 r2)))";

std::string random_item(Random& random, bool breaking) {
  const std::array<std::string_view, 13> forms{
      "(drive v{1} r{2})",
      "(drive v{1} r{3})",
      "(shuttle v{1} r{2} r{3})",
      "(load t{0} v{1})",
      "(load t{0} v0)",
      "(unload t{0} v{1})",
      "(shake v{1})",
      "(:observe (at t{0} r{2}) 0.8 0.3)",
      "(:observe (or (in t{0} v{1}) (parked v{1} r{2})) 0.9 0.2)",
      "(:observe (not (and (at t{0} r{2}) (parked v{1} r{3}))) 1 0.1)",
      "(tie t{0} v{1})",
      "(copy t{0} r{2})",
      "(tow v{1} r{2})"};
  const std::array picked{random.below(2), random.below(2), random.below(3), random.below(3)};
  return fmt::format(fmt::runtime(forms.at(random.below(breaking ? 13 : 10))), picked[0], picked[1],
                     picked[2], picked[3]);
}

Episode empty_yard() {
  return episode_of(std::string(vans), std::string(yard), "");
}

TEST(Riders, ChangeNoAnswerNowOrInHindsight) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Episode episode = empty_yard();
    std::vector<Formula> asked;
    for (std::uint64_t item = 0; item < 16; ++item) {
      episode.append({"trace.plan", random_item(random, seed % 2 == 0)});
      if (item == seed % 32) asked = episode.remember(std::vector(episode.fluents()));
    }
    asked.push_back(episode.query("(exists (?r - room) (and (at t0 ?r) (at t1 ?r) (not (parked v0 ?r))))"));
    asked.insert(asked.end(), episode.fluents().begin(), episode.fluents().end());
    expect_near(filtered("exact", episode, asked), filtered("paths", episode, asked), 1e-9, 1e-9);
  }
}

TEST(Riders, ChangeNoAnswerOfAStream) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Episode episode = empty_yard();
    const auto found = find_method(built_in_methods(), "exact").make(episode, {});
    const auto expected = find_method(built_in_methods(), "paths").make(episode, {});
    for (int item = 0; item < 16; ++item) {
      episode.append({"trace.plan", random_item(random, seed % 2 == 0)});
      found->advance();
      expected->advance();
      expect_near(found->estimate(episode.fluents()), expected->estimate(episode.fluents()), 1e-9, 1e-9);
    }
  }
}

// Without riders, every move would tie all twelve items together.
TEST(Riders, KeepALargeBriefcaseWithinASmallMemory) {
  const Episode episode = simulated("briefcase", {{"items", 12}, {"rooms", 6}, {"accuracy", 0.6}}, 30, 1);
  const Estimate found = filtered("exact", episode, episode.fluents(), {.limits = {.memory = 32 << 20}});
  expect_near(filtered("smc", episode, episode.fluents(), {.particles = 1'000'000}), found, 0.01, 0.02);
}

}  // namespace
}  // namespace lpf
