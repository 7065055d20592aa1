#include "filters/model/families.hpp"

#include <fmt/format.h>

#include <array>

#include "filters/logic/random.hpp"

namespace lpf {
namespace {

std::size_t count(const FamilyValues& values, const std::string& name) {
  return static_cast<std::size_t>(values.at(name));
}

// The pattern once for each number below `count`, which replaces its {0}.
std::string repeated(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

Instance instance(const std::string& name, const FamilyValues& values, std::string_view domain,
                  std::string_view problem) {
  return {
      .sources = {.domain = {name + "-domain.pddl", fmt::format("(define (domain {})\n{})\n", name, domain)},
                  .problem =
                      Source{name + "-problem.pddl",
                             fmt::format("(define (problem generated) (:domain {})\n{})\n", name, problem)}},
      .walk = {.accuracy = values.at("accuracy")}};
}

Instance safe(const FamilyValues& values, std::size_t /*steps*/, std::uint64_t /*seed*/) {
  const std::size_t combinations = count(values, "combinations");
  Instance made =
      instance("safe", values, R"(  (:types combination)
  (:predicates (right ?c - combination) (open))
  (:action try :parameters (?c - combination)
    :effect (when (right ?c) (probabilistic 0.8 (open)))))",
               fmt::format("  (:objects{} - combination)\n  (:init (oneof{}))",
                           repeated(combinations, " c{0}"), repeated(combinations, " (right c{0})")));
  made.walk.readings = {"(open)"};
  return made;
}

Instance briefcase(const FamilyValues& values, std::size_t /*steps*/, std::uint64_t /*seed*/) {
  const std::size_t items = count(values, "items");
  const std::size_t rooms = count(values, "rooms");
  Instance made = instance(
      "briefcase", values, R"(  (:types room item)
  (:predicates (case-at ?r - room) (at ?o - item ?r - room) (inside ?o - item))
  (:action move :parameters (?to - room)
    :effect (probabilistic 0.9
      (and (case-at ?to)
           (forall (?r - room) (not (case-at ?r)))
           (forall (?o - item)
             (when (inside ?o) (and (at ?o ?to) (forall (?r - room) (not (at ?o ?r)))))))))
  (:action put-in :parameters (?o - item)
    :effect (when (exists (?r - room) (and (case-at ?r) (at ?o ?r)))
              (probabilistic 0.8 (inside ?o))))
  (:action take-out :parameters (?o - item)
    :effect (probabilistic 0.8 (not (inside ?o)))))",
      fmt::format("  (:objects{} - room{} - item)\n  (:init (oneof{})\n    (forall (?o - item) (oneof{})))",
                  repeated(rooms, " r{0}"), repeated(items, " o{0}"), repeated(rooms, " (case-at r{0})"),
                  repeated(rooms, " (at ?o r{0})")));
  for (std::size_t item = 0; item < items; ++item) {
    made.walk.readings.push_back(fmt::format("(exists (?r - room) (and (case-at ?r) (at o{} ?r)))", item));
  }
  return made;
}

// Trucks carry crates between places, and a hoist may fumble or crack what it lifts.
Instance depots(const FamilyValues& values, std::size_t /*steps*/, std::uint64_t /*seed*/) {
  const std::size_t crates = count(values, "crates");
  const std::size_t places = count(values, "places");
  const std::size_t trucks = count(values, "trucks");
  Instance made = instance(
      "depots", values, R"(  (:types place thing - object truck crate - thing)
  (:predicates (at ?x - thing ?p - place) (on ?c - crate ?t - truck) (cracked ?c - crate))
  (:action drive :parameters (?t - truck ?to - place)
    :effect (probabilistic 0.85
      (and (at ?t ?to)
           (forall (?p - place) (not (at ?t ?p)))
           (forall (?c - crate)
             (when (on ?c ?t) (and (at ?c ?to) (forall (?p - place) (not (at ?c ?p)))))))))
  (:action load :parameters (?c - crate ?t - truck)
    :effect (when (and (exists (?p - place) (and (at ?t ?p) (at ?c ?p)))
                       (not (exists (?other - truck) (on ?c ?other))))
              (probabilistic 0.8 (on ?c ?t) 0.1 (cracked ?c))))
  (:action unload :parameters (?t - truck)
    :effect (probabilistic 0.9 (forall (?c - crate) (not (on ?c ?t))))))",
      fmt::format("  (:objects{} - place{} - truck{} - crate)\n  (:init (forall (?x - thing) (oneof{})))",
                  repeated(places, " p{0}"), repeated(trucks, " t{0}"), repeated(crates, " c{0}"),
                  repeated(places, " (at ?x p{0})")));
  for (std::size_t truck = 0; truck < trucks; ++truck) {
    made.walk.readings.push_back(fmt::format("(exists (?c - crate) (on ?c t{}))", truck));
    for (std::size_t crate = 0; crate < crates; ++crate) {
      made.walk.readings.push_back(
          fmt::format("(exists (?p - place) (and (at t{} ?p) (at c{} ?p)))", truck, crate));
    }
  }
  return made;
}

std::string chain_net(std::size_t fluents, Random& random) {
  const auto row = [&] {
    const std::size_t thousandths = 100 + random.below(801);
    return fmt::format("0.{}, 0.{};", thousandths, 1000 - thousandths);
  };
  std::string net = repeated(fluents, "variable x{0} {{ type discrete [ 2 ] {{ false, true }}; }}\n");
  net += fmt::format("probability ( x0 ) {{ table {} }}\n", row());
  for (std::size_t i = 1; i < fluents; ++i) {
    const std::array rows{row(), row()};
    net += fmt::format("probability ( x{} | x{} ) {{ (false) {} (true) {} }}\n", i, i - 1, rows[0], rows[1]);
  }
  return net;
}

Instance random_model(const FamilyValues& values, std::size_t steps, std::uint64_t seed) {
  const std::size_t fluents = count(values, "fluents");
  Random random(seed);
  const std::string net = chain_net(fluents, random);
  const auto literal = [&](std::size_t fluent) {
    return random.uniform() < 0.5 ? fmt::format("(x{})", fluent) : fmt::format("(not (x{}))", fluent);
  };
  const auto conditional = [&] {
    const std::size_t first = random.below(fluents);
    const std::size_t second = (first + 1 + random.below(fluents - 1)) % fluents;
    const std::array literals{literal(first), literal(second), literal(random.below(fluents))};
    return fmt::format("(when (and {} {}) {})", literals[0], literals[1], literals[2]);
  };
  std::string domain = fmt::format("  (:predicates{})", repeated(fluents, " (x{0})"));
  for (std::size_t action = 0; action < steps; ++action) {
    domain += fmt::format("\n  (:action a{} :effect (probabilistic", action);
    for (const char* chance : {"0.7", "0.2", "0.1"}) {
      const std::array effects{conditional(), conditional()};
      domain += fmt::format("\n    {} (and {} {})", chance, effects[0], effects[1]);
    }
    domain += "))";
  }
  Instance made = instance("random", values, domain, "  (:init)");
  made.sources.prior = {"random-prior.bif", net};
  made.walk.in_order = true;
  return made;
}

}  // namespace

std::vector<Family> built_in_families() {
  const auto accuracy = [](double standard) {
    return FamilyParameter{"accuracy", "how often a reading is right", standard, 0.5, 1, false};
  };
  return {
      {"safe",
       "Try combinations, of which one opens the safe",
       {{"combinations", "how many there are", 10, 1, 1e6}, accuracy(1)},
       false,
       safe},
      {"briefcase",
       "Carry items between rooms, unsure of where they start",
       {{"items", "how many items", 3, 1, 1e4}, {"rooms", "how many rooms", 3, 1, 100}, accuracy(0.9)},
       false,
       briefcase},
      {"random",
       "A chain prior, and a new random action at each step",
       {{"fluents", "how many fluents", 10, 2, 1e5}, accuracy(1)},
       true,
       random_model},
      {"depots",
       "Trucks load, carry and unload crates",
       {{"crates", "how many crates", 3, 1, 1e3},
        {"places", "how many places", 3, 1, 100},
        {"trucks", "how many trucks", 1, 1, 100},
        accuracy(0.9)},
       false,
       depots},
  };
}

}  // namespace lpf
