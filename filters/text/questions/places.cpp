// Where something is, or was.
#include <fmt/format.h>

#include "filters/text/english/words.hpp"
#include "filters/text/questions/answerer.hpp"

namespace lpf::text {
namespace {

constexpr double possible = 1e-3;
constexpr double certain = 0.9;
constexpr std::string_view not_known = "unknown";

}  // namespace

Answers Answerer::where(const Question& question) {
  const Id subject = question.scene.roles["?subject"][0];
  const bool has_prior =
      !cast_[subject].nouns.empty() && !story_.knowledge.usual_places(cast_[subject].nouns[0]).empty();
  if (!has_prior) require_told(question);
  const When& when = question.when;
  if (!cast_.is(subject, "thing")) {
    Answers answers;
    for (const Id place : cast_.all("place")) {
      answers.push_back(
          {cast_[place].text, chance(call_text("within", {name(subject), name(place)}), timeline_.now())});
    }
    return answers;
  }
  if (when.kind == When::Kind::start) return where_first(subject);
  if (when.kind == When::Kind::before && when.ground && cast_.is(*when.ground, "place")) {
    if (Answers answers = where_before(subject, *when.ground); !answers.empty()) return answers;
  }
  if (when.kind == When::Kind::before && when.ground) {
    // Not in the hands that put it there, if it is known where they took it from.
    const Moment put = moment_of(question);
    const std::string carried = fmt::format("(exists (?a - agent) (holds ?a {}))", name(subject));
    Moment taken = put;
    while (taken > 0 && chance(carried, taken) > 0.5) --taken;
    Answers answers = where_is(subject, taken);
    return std::ranges::max_element(answers, {}, &Answer::probability)->text == not_known
               ? where_is(subject, put)
               : answers;
  }
  if (when.kind != When::Kind::after || !when.ground || !cast_.is(*when.ground, "place"))
    return where_is(subject, moment_of(question));
  // "after the bank" is wherever came next.
  const std::string there = call_text("at", {name(subject), name(*when.ground)});
  for (const Event* event : timeline_.events()) {
    const Moment moment = timeline_.after(*event);
    if (moment > moment_of(question) && chance(there, moment) < 0.5) return where_is(subject, moment);
  }
  return {};
}

Answers Answerer::where_before(Id thing, Id place) {
  const Ids places = cast_.all("place");
  std::vector<std::string> formulas;
  for (const Id other : places)
    formulas.push_back(call_text("came-from", {name(thing), name(place), name(other)}));
  const std::vector<double> chances = timeline_.chances(formulas, timeline_.now());
  Answers answers;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (chances[i] > possible)
      answers.push_back(
          {name(places[i]) == "elsewhere" ? std::string(not_known) : cast_[places[i]].text, chances[i]});
  }
  return answers;
}

// The first whereabouts that the story tells.
Answers Answerer::where_first(Id thing) {
  for (const Event* event : timeline_.events()) {
    const auto& roles = event->scene.roles.all();

    if (std::ranges::none_of(roles, [&](const auto& role) { return contains(role.second, thing); })) continue;
    for (Moment moment = timeline_.before(*event); moment <= timeline_.after(*event); ++moment) {
      Answers answers = where_is(thing, moment);
      if (std::ranges::max_element(answers, {}, &Answer::probability)->text != not_known) return answers;
    }
  }
  return {{std::string(not_known), 1}};
}

// A holder, followed by whatever the story has certainly put it in: "drawer, desk, study".
std::string Answerer::address(Id holder, const std::string& given, Moment moment) {
  Ids around;
  std::vector<std::string> formulas;
  for (const char* type : {"item", "place"}) {
    for (const Id id : cast_.all(type)) {
      if (!cast_[id].told) continue;
      around.push_back(id);
      const std::string holds = cast_.is(id, "place") ? call_text("at", {name(holder), name(id)})
                                                      : call_text("holds", {name(id), name(holder)});
      formulas.push_back(call_text("and", {given, holds}));
    }
  }
  formulas.push_back(given);
  const std::vector<double> chances = timeline_.chances(formulas, moment);
  Ids chain = {holder};
  for (std::size_t i = 0; i < around.size(); ++i) {
    const bool repeats = cast_[holder].text.starts_with(cast_[around[i]].text);
    if (chances[i] > certain * chances.back() && !repeats) chain.push_back(around[i]);
  }
  return listed(chain);
}

// What holds it; or else its place; or else who has it.
Answers Answerer::where_is(Id thing, Moment moment) {
  const std::string& what = name(thing);
  Ids grounds = cast_.all("place");
  const std::size_t place_count = grounds.size();
  std::vector<std::string> formulas;
  for (const Id place : grounds) formulas.push_back(call_text("at", {what, name(place)}));
  for (const Id holder : cast_.all("thing")) {
    grounds.push_back(holder);
    formulas.push_back(call_text("holds", {name(holder), what}));
  }
  formulas.push_back(call_text("gone", {what}));
  std::vector<double> chances = timeline_.chances(formulas, moment);
  Answers answers = {{"nowhere", chances.back()}};

  double best_place = 0;
  for (std::size_t i = 0; i < place_count; ++i) {
    if (cast_[grounds[i]].told) best_place = std::max(best_place, chances[i]);
  }
  Ids kept;
  std::vector<std::string> held;
  for (std::size_t i = place_count; i < grounds.size(); ++i) {
    if (chances[i] < possible || (cast_.is(grounds[i], "agent") && best_place > certain)) continue;
    kept.push_back(grounds[i]);
    // Not the chair of the person who carries it, nor the desk of its drawer.
    formulas[i] = fmt::format("(and {} (not (exists (?h - thing) (and (holds {} ?h) (holds ?h {})))))",
                              formulas[i], name(grounds[i]), what);
    held.push_back(formulas[i]);
  }
  std::vector<std::string> cases = held;
  const std::string loose = call_text("not", {call_text("or", held)});
  std::vector<double> direct;
  for (std::size_t i = 0; i < place_count; ++i) {
    if (chances[i] < possible || name(grounds[i]) == "elsewhere") continue;
    kept.push_back(grounds[i]);
    cases.push_back(call_text("and", {formulas[i], loose}));
    direct.push_back(chances[i]);
  }
  if (!held.empty()) direct = timeline_.chances(cases, moment);
  double rest = 1 - answers[0].probability;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const bool inside = i < held.size() && direct[i] > possible && !cast_.is(kept[i], "agent");
    answers.push_back({inside ? address(kept[i], cases[i], moment) : cast_[kept[i]].text, direct[i]});
    rest -= direct[i];
  }
  answers.push_back({std::string(not_known), rest});
  return answers;
}

}  // namespace lpf::text
