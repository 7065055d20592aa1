// Questions about what happened. The event is found among those that were read; the filter says how
// likely its reading is and how things stood around it.
#include <fmt/format.h>

#include <ranges>

#include "filters/text/english/words.hpp"
#include "filters/text/questions/answerer.hpp"

namespace lpf::text {
namespace {

// An event of the question's own verb is preferred, then one of its frame, then a related one.
constexpr int leniencies = 3;

bool same_mood(const Clause& question, const Event& event) {
  if (question.mood == Mood::future || question.mood == Mood::wish) {
    return event.clause().mood == Mood::future || event.clause().mood == Mood::wish;
  }
  return question.mood == Mood::possible ? event.clause().mood == Mood::possible || event.asserted()
                                         : event.asserted();
}

bool takes_part(const Roles& roles, Id id) {
  return std::ranges::any_of(roles.all(), [&](const auto& role) {
    return !among(role.first, "?there ?last-vehicle ?last-building") && contains(role.second, id);
  });
}

// "Entered the hall" goes to the hall, and "she had a key" is no action of hers.
Roles plain_roles(const Scene& scene, const std::string& frame, const Cast& cast) {
  Roles roles = scene.roles;
  const Ids theme = roles["?theme"];
  if (among(frame, "enter go") && !theme.empty() && roles["?goal"].empty() && !roles["?agent"].empty()) {
    roles.set("?goal", theme);
    roles.set("?theme", {});
  }
  if (roles["?goal"].empty() && frame == "go") roles.set("?goal", roles["?there"]);
  if (roles["?goal"].empty() && frame == "leave" && !roles["?for"].empty() &&
      cast.is(roles["?for"][0], "place"))
    roles.set("?goal", roles["?for"]);
  return roles;
}

}  // namespace

std::optional<Roles> Answerer::agree(const Question& question, const Event& event, int leniency) const {
  const Lexicon& lexicon = story_.knowledge.lexicon;
  const Clause& clause = question.clause;
  const std::string& wanted = question.meaning.frame;
  std::string frame =
      event.meaning.frame.empty() ? senses_of(event.clause(), lexicon).frames[0].name : event.meaning.frame;
  if (!same_mood(clause, event) || clause.negated != event.clause().negated) return std::nullopt;
  Roles roles = plain_roles(event.scene, frame, cast_);

  // Whatever the verb, a thing that went to someone was given.
  const bool handed = !roles["?to"].empty() && cast_.is(roles["?to"][0], "agent") &&
                      among(frame, "move put throw send bring take");
  if (handed && among(wanted, "give receive")) frame = "give";

  const bool vague = among(wanted, "other nothing see stay");
  const bool general = !vague && (clause.verb == wanted || lexicon.listed("general-motion", clause.verb));
  const auto* related = lexicon.entry("counts-as", wanted);
  const bool akin =
      related != nullptr && std::ranges::find(*related, frame, &Expression::word) != related->end();
  const bool same_verb =
      clause.verb == event.clause().verb && (frame == wanted || clause.particle == event.clause().particle);
  const bool converse = (among(frame, "give send") && among(wanted, "receive take borrow buy")) ||
                        (among(frame, "receive borrow buy") && among(wanted, "give send"));
  bool fits = same_verb || among(clause.verb, "do happen");
  if (leniency >= 1 || general)
    fits = fits || (vague ? lexicon.same_meaning(clause.verb, event.clause().verb) : frame == wanted);
  // "Did she return it?" is not answered by her putting it somewhere.
  const bool pinned = question.asked || !question.word.empty() || !question.scene.roles["?goal"].empty();
  if ((leniency >= 2 && pinned) || (general && wanted == "go")) fits = fits || akin;
  if (!fits && converse && (leniency >= 2 || wanted == "receive")) {
    const bool gave = among(frame, "give send");
    const Ids other = roles[gave ? "?goal" : "?source"];
    roles.set("?goal", {});
    roles.set(gave ? "?source" : "?goal", roles["?agent"]);
    roles.set("?agent", other);
    fits = true;
  }
  if (!fits || (wanted == "go" && frame != "go" && roles["?goal"].empty())) return std::nullopt;
  if (wanted == "be" && clause.adjectives != event.clause().adjectives) return std::nullopt;

  const Roles asked = plain_roles(question.scene, wanted, cast_);
  // Going with someone goes both ways.
  if (!asked["?with"].empty() && contains(roles["?agent"], asked["?with"][0])) {
    Ids others = roles["?with"];
    std::ranges::remove_copy(roles["?agent"], std::back_inserter(others), asked["?with"][0]);
    roles.set("?agent", others);
    roles.set("?with", asked["?with"]);
  }
  for (const auto& [role, ids] : asked.all()) {
    if (among(role, "?to ?site ?there ?bag ?last-vehicle ?last-building")) continue;
    if (role == "?subject" && (!asked["?agent"].empty() || ids == asked["?theme"])) continue;
    for (const Id id : ids) {
      if (id == question.unknown) {
        if (roles[role].empty() && !among(clause.verb, "do happen")) return std::nullopt;
        continue;
      }
      const bool along = role == "?agent" &&
                         (contains(roles["?with"], id) || (wanted == "go" && contains(roles["?theme"], id)));
      const bool strict = role == "?agent" || (role == "?theme" && !roles[role].empty()) || frame == "give";
      if (!along && !(strict ? contains(roles[role], id) : takes_part(roles, id))) {
        const bool same_kind =
            cast_[id].counted && !roles[role].empty() && cast_[roles[role][0]].nouns == cast_[id].nouns;
        const bool unstated = leniency == leniencies - 1 && role == "?goal" && roles[role].empty() &&
                              question.scene.roles["?to"].empty();
        if (!same_kind && !unstated && !contains(event.clause().adverbs, cast_[id].text)) return std::nullopt;
      }
    }
  }
  return roles;
}

// The latest first.
std::vector<Answerer::Match> Answerer::matches(const Question& question) {
  const When& when = question.when;
  const Event* pivot = when.event || when.ground ? &anchor(question) : nullptr;
  std::vector<Match> found;
  for (int leniency = 0; found.empty() && leniency < leniencies; ++leniency) {
    bool past_pivot = pivot == nullptr;
    for (const Event* event : timeline_.events() | std::views::reverse) {
      past_pivot = past_pivot || event == pivot;
      if (pivot != nullptr && when.kind != When::Kind::during &&
          (event == pivot || past_pivot != (when.kind == When::Kind::before)))
        continue;
      if (!when.time.empty() && event->clause().time != when.time && leniency < leniencies - 1) continue;
      if (auto roles = agree(question, *event, leniency)) found.push_back({event, std::move(*roles)});
    }
  }
  if (when.kind == When::Kind::after || when.kind == When::Kind::start) std::ranges::reverse(found);
  return found;
}

// The event that "before ..." or "after ..." names.
const Event& Answerer::anchor(const Question& question) {
  const When& when = question.when;
  if (when.event) {
    const std::vector<Match> found = matches(*when.event);
    if (found.empty())
      throw Unanswerable(fmt::format("the story has no moment like '{}'", when.event->clause.text));
    return *found[0].event;
  }
  const Ids& subject = question.scene.roles["?subject"];
  const Event* any = nullptr;
  for (const Event* event : timeline_.events() | std::views::reverse) {
    const Roles& roles = event->scene.roles;
    if (!event->asserted() || !takes_part(roles, *when.ground)) continue;
    const bool arrives =
        contains(roles["?goal"], *when.ground) && !subject.empty() && takes_part(roles, subject[0]);
    if (arrives) return *event;
    any = event;
  }
  if (any == nullptr)
    throw Unanswerable(fmt::format("the story does not mention '{}'", cast_[*when.ground].text));
  return *any;
}

Moment Answerer::moment_of(const Question& question) {
  const When& when = question.when;
  if (when.event || when.ground) {
    const Event& event = anchor(question);
    if (when.kind != When::Kind::before) return timeline_.after(event);
    // Right before the action itself, for a sentence can also say how things stood: "took it from the shelf".
    const Ids& subject = question.scene.roles["?subject"];
    const bool sourced = !event.scene.roles["?source"].empty() ||
                         (!event.scene.roles["?site"].empty() && among(event.meaning.frame, "take find"));
    const bool stated = sourced && !subject.empty() && contains(event.scene.roles["?theme"], subject[0]);
    for (Moment line = timeline_.before(event); stated && line < timeline_.after(event); ++line) {
      const auto words = split(timeline_.lines()[line].text, "() ");
      if (contains(words, name(subject[0]))) return line + 1;
    }
    return timeline_.before(event);
  }
  if (when.kind == When::Kind::start) {
    // The first properties that are told say how things were at the start.
    const auto first = std::ranges::find_if(
        timeline_.events(), [](const Event* event) { return !among(event->meaning.frame, "be have stay"); });
    return first == timeline_.events().end() ? timeline_.now() : timeline_.before(**first);
  }
  if (when.time.empty()) return timeline_.now();
  const std::string_view noun = split(when.time).back();
  const Event* last = nullptr;
  bool inside = false;
  for (const Event* event : timeline_.events()) {
    if (!event->clause().time.empty()) inside = contains(split(event->clause().time), noun);
    if (inside) last = event;
  }
  if (last == nullptr) throw Unanswerable(fmt::format("the story does not say what happened {}", when.time));
  return timeline_.after(*last);
}

double Answerer::chance_of(const Event& event) {
  return event.reading.empty() ? 1 : chance(call_text("meant", {event.reading}), timeline_.now());
}

Answers Answerer::about_event(const Question& question) {
  if (question.clause.verb != "be" || question.word.empty()) require_told(question);
  std::vector<Match> found = matches(question);
  std::erase_if(found, [&](const Match& match) { return chance_of(*match.event) < 0.01; });
  const Ids& agent = question.scene.roles["?agent"];
  if (question.word.empty() && (!question.asked || question.asked->kind == Phrase::Kind::pronoun)) {
    if (question.clause.verb == "be" && found.empty()) throw Unanswerable("the question was not understood");
    double happened = 0;
    for (const Match& match : found) happened = std::max(happened, chance_of(*match.event));
    return yes_or_no(happened);
  }
  if (found.empty()) {
    const bool intends = question.word == "where" && question.clause.mood == Mood::future && !agent.empty();
    return intends ? destinations(agent[0]) : Answers();
  }
  if (question.asked) return who_or_what(question, found);
  if (question.word == "how") return how_done(found[0]);
  if (question.word == "when") {
    const std::string& time = found[0].event->clause().time;
    if (time.empty()) return {};
    return {{time, chance_of(*found[0].event)}};
  }
  return where_done(found[0]);
}

Answers Answerer::who_or_what(const Question& question, const std::vector<Match>& found) {
  if (among(question.clause.verb, "do happen"))
    return {{found[0].event->clause().text, chance_of(*found[0].event)}};
  std::string role = "?subject";
  const Roles asked = plain_roles(question.scene, question.meaning.frame, cast_);
  for (const char* name : {"?theme", "?agent", "?goal", "?source", "?with", "?for", "?vehicle"}) {
    if (contains(asked[name], *question.unknown)) role = name;
  }
  // One sentence answers, unless the question is after several things.
  Ids sure;
  Answers answers;
  for (const Match& match : found | std::views::reverse) {
    if (match.event->sentence != found[0].event->sentence && !question.asked->plural) continue;
    for (const Id id : match.roles[role]) {
      if (question.counts() && !cast_.goes_by(id, *question.asked) &&
          !among(question.asked->head, "thing item object people"))
        continue;
      if (!match.event->reading.empty() && !question.counts()) {
        answers.push_back({cast_[id].text, chance_of(*match.event)});
      } else if (!contains(sure, id) && chance_of(*match.event) > 0.5) {
        sure.push_back(id);
      }
    }
  }
  if (question.counts()) return {{sure.empty() ? "none" : number_word(sure.size()), 1}};
  if (sure.empty()) return answers;
  return {{listed(sure), 1}};
}

Answers Answerer::where_done(const Match& match) {
  const Event& event = *match.event;
  const Moment moment = timeline_.after(event);
  const bool fetched =
      among(event.meaning.frame, "take find buy borrow steal receive") && match.roles["?to"].empty();
  const Ids& ground = match.roles[fetched && !match.roles["?source"].empty() ? "?source" : "?goal"];
  const bool to_person = !ground.empty() && cast_.is(ground[0], "agent");
  if (!ground.empty() && !(to_person && event.asserted())) {
    const bool inside = cast_.is(ground[0], "thing") && event.asserted();
    return {{inside ? address(ground[0], "(and)", moment) : listed(ground), chance_of(event)}};
  }
  const Ids& figure = match.roles[match.roles["?agent"].empty() ? "?theme" : "?agent"];
  if (figure.empty() || !cast_.is(figure[0], "thing") || !event.asserted()) return {};
  // What was picked up was found where it lay.
  if (const Ids& theme = match.roles["?theme"]; fetched && !theme.empty() && cast_.is(theme[0], "thing")) {
    Answers answers = where_is(theme[0], timeline_.before(event));
    if (std::ranges::max_element(answers, {}, &Answer::probability)->text != "unknown") return answers;
  }
  return where_is(figure[0], moment);
}

Answers Answerer::how_done(const Match& match) {
  const Event& event = *match.event;
  const bool moved =
      std::ranges::any_of(event.meaning.items, [](const Item& item) { return !item.variants.empty(); });
  for (const char* role : {"?vehicle", "?theme"}) {
    const Ids& ids = match.roles[role];
    if (!ids.empty() && cast_.is(ids[0], "vehicle")) return {{listed(ids), chance_of(event)}};
  }
  if (contains(event.clause().adverbs, "on foot")) return {{"walking", chance_of(event)}};
  if (!moved || match.roles["?agent"].empty()) return {{event.clause().text, chance_of(event)}};
  Answers answers;
  for (const Id manner : cast_.all("quality")) {
    const std::string formula = call_text("travelled", {name(match.roles["?agent"][0]), name(manner)});
    if (cast_[manner].declared)
      answers.push_back({cast_[manner].text, chance(formula, timeline_.after(event))});
  }
  return answers;
}

}  // namespace lpf::text
