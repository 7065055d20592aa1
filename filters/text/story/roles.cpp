#include "filters/text/story/roles.hpp"

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

constexpr std::string_view towards = "to into onto on_to toward towards";
constexpr std::string_view away_from = "from out_of off off_of away_from out";
constexpr std::string_view enclosing = "in on at inside inside_of within on_top_of upon atop aboard";
constexpr std::string_view nearby =
    "at by near beside next_to close_to in_front_of outside outside_of against";
constexpr std::string_view paths = "through across along around over past up down";

bool is_motion(const Senses& senses) {
  return among(senses.frames[0].name, "go ride enter follow leave board alight");
}

Slot::Kind slot_of(std::string_view preposition, const Senses& senses) {
  const std::string_view frame = senses.frames.empty() ? "" : std::string_view(senses.frames[0].name);
  const bool personal = among(frame, "give send throw trade buy borrow steal receive nothing other");
  if (among(preposition, towards)) return personal ? Slot::Kind::recipient : Slot::Kind::destination;
  if (among(preposition, away_from)) return is_motion(senses) ? Slot::Kind::destination : Slot::Kind::thing;
  if (preposition == "for" && frame == "leave") return Slot::Kind::destination;
  return is_locative(preposition) ? Slot::Kind::location : Slot::Kind::thing;
}

// "Mice are afraid of wolves" and "Rex is a dog" speak of kinds.
bool names_kind(const Phrase& phrase, const Cast& cast) {
  return phrase.kind == Phrase::Kind::common && phrase.determiner.empty() && phrase.owner.empty() &&
         phrase.count == 0 && (!cast.named(phrase.head) || cast.is(*cast.named(phrase.head), "quality"));
}

class Binder {
 public:
  Binder(const Clause& clause, const Senses& senses, const Lexicon& lexicon, Cast& cast, Bindings& bindings)
      : clause_(clause), senses_(senses), cast_(cast), bindings_(bindings) {
    if (!senses.frames.empty()) frame_ = senses.frames[0].name;
    preferred_ = lexicon.entry("prefers", frame_);
    for (const Adjunct& adjunct : clause.adjuncts) {
      const std::string& word = adjunct.preposition;
      mapped_ |= among(word, "north_of south_of east_of west_of");
      contrasted_ |= among(word, "than above below north_of south_of east_of west_of left_of right_of");
      generic_ |=
          clause.verb == "be" && !clause.adjectives.empty() && word == "of" && clause.adjectives[0] != "full";
    }
    contrasted_ = (contrasted_ && clause.verb == "be") || frame_ == "fit";
  }

  void run() {
    const bool property = clause_.verb == "be" || frame_ == "fit";
    const bool undergoes = clause_.object.empty() && !is_motion(senses_) &&
                           among(frame_, "break fall open close stay destroy put other");
    Slot subject{.kind = property || undergoes ? Slot::Kind::topic : Slot::Kind::doer, .acquired = property};
    if (undergoes) subject.preferred = preferred_;
    bind(clause_.subject, subject, 1);
    const std::optional<Id> doer = taken_.empty() ? std::nullopt : std::optional(taken_[0]);
    bind(clause_.indirect, {.kind = Slot::Kind::recipient}, 0.5);

    Slot object{.preferred = preferred_, .holder = doer};
    object.acquired = among(frame_, "take buy find make cook receive have steal borrow bring");
    if (frame_ == "enter") object.kind = Slot::Kind::destination;
    for (const Adjunct& adjunct : clause_.adjuncts) {
      // What a thing comes out of, or goes into, is not the thing.
      if (adjunct.objects[0].kind == Phrase::Kind::pronoun || !among(adjunct.preposition, away_from))
        continue;
      const Ids source = bind(adjunct.objects, {.kind = slot_of(adjunct.preposition, senses_)}, 0.3);
      if (source.empty() || !holds_counted(source[0])) continue;
      object.holder = source[0];
      object.acquired = false;
    }
    object.every = contains(clause_.adverbs, "all");
    if (!senses_.idiom && !(property && is_description()))
      bind(clause_.object, object, clause_.passive ? 1 : 0.7);
    for (const Adjunct& adjunct : clause_.adjuncts)
      bind(adjunct.objects, {.kind = slot_of(adjunct.preposition, senses_)}, 0.3);
    // Those who go somewhere together are "they" from then on.
    Ids company;
    std::ranges::copy_if(taken_, std::back_inserter(company), [&](Id id) { return cast_.is(id, "agent"); });
    if (company.size() > clause_.subject.size() && company.size() > 1 && company[0] == doer &&
        (among(frame_, "go ride take bring meet enter follow") ||
         std::ranges::contains(clause_.adjuncts, "with", &Adjunct::preposition)))
      cast_.mention(company, {}, 1);
  }

 private:
  // "is a nurse", "is Tom's sister": the noun describes the subject and is no entity of its own.
  [[nodiscard]] bool is_description() const {
    return !clause_.object.empty() && clause_.object[0].kind == Phrase::Kind::common &&
           !bindings_.contains(clause_.object[0].position);
  }

  [[nodiscard]] bool holds_counted(Id source) const {
    return std::ranges::any_of(cast_.all("thing"),
                               [&](Id id) { return cast_[id].counted && cast_[id].holder() == source; });
  }

  Ids bind(const Phrases& phrases, Slot slot, double salience) {
    slot.contrasted = contrasted_;
    if (clause_.parent >= 0 && clause_.link != "to") salience *= 0.7;
    slot.geographic = mapped_ || (slot.kind == Slot::Kind::destination && frame_ == "go");
    Ids group;
    for (const Phrase& phrase : phrases) {
      slot.taken = taken_;
      // A name that a thing is slipped or delivered to is more likely a person's than a town's.
      const bool addressed =
          phrase.kind == Phrase::Kind::name && !clause_.object.empty() && among(frame_, "put move");
      if (addressed && slot.kind == Slot::Kind::destination) slot.kind = Slot::Kind::recipient;
      auto [entry, added] = bindings_.try_emplace(phrase.position);
      if (added && generic_ && names_kind(phrase, cast_)) {
        entry->second = {{{cast_.quality(phrase.head)}}};
        cast_[entry->second[0].ids[0]].told |= !cast_.asking;
        continue;
      }
      if (added) entry->second = cast_.resolve(phrase, slot);
      if (entry->second.empty()) continue;
      const Ids& ids = entry->second[0].ids;
      // Within a conjunction, the first is the likelier to be meant by "he" or "it".
      cast_.mention(ids, phrase, group.empty() ? salience : 0.8 * salience);
      group.insert(group.end(), ids.begin(), ids.end());
    }
    if (phrases.size() > 1) cast_.mention(group, {}, 1.2 * salience);
    taken_.insert(taken_.end(), group.begin(), group.end());
    return group;
  }

  const Clause& clause_;
  const Senses& senses_;
  Cast& cast_;
  Bindings& bindings_;
  std::string frame_;
  const std::vector<Expression>* preferred_;
  bool contrasted_ = false;
  bool generic_ = false;
  bool mapped_ = false;
  Ids taken_;
};

Ids entities(const Phrases& phrases, const Bindings& bindings) {
  Ids ids;
  for (const Phrase& phrase : phrases) {
    const auto found = bindings.find(phrase.position);
    if (found == bindings.end() || found->second.empty()) continue;
    ids.insert(ids.end(), found->second[0].ids.begin(), found->second[0].ids.end());
  }
  return ids;
}

void place_adjuncts(Scene& scene, const Senses& senses, const Bindings& bindings, const Cast& cast) {
  const Clause& clause = *scene.clause;
  Roles& roles = scene.roles;
  const bool travels =
      is_motion(senses) || (!senses.frames.empty() && among(senses.frames[0].name, "take bring move"));
  const Adjunct* last = nullptr;
  Ids last_ids;
  for (const Adjunct& adjunct : clause.adjuncts) {
    const std::string& word = adjunct.preposition;
    Ids ids = entities(adjunct.objects, bindings);
    if (ids.empty() || (word == "behind" && among(senses.frames[0].name, "close lock"))) continue;
    const bool physical = !cast.is(ids[0], "notion") && !cast.is(ids[0], "quality");
    const bool describes =
        last != nullptr && adjunct.follows == last->objects.back().position && !clause.either;
    const bool has_goal =
        std::ranges::any_of(clause.adjuncts, [](auto& other) { return among(other.preposition, towards); });
    const bool climbs = among(word, "up down") || (word == "over" && !clause.object.empty());
    if (describes && last->objects.back().head == "way") {
      // "On the way to school" is not yet there.
    } else if (travels && cast.is(ids[0], "vehicle") &&
               (word == "by" || (has_goal && among(word, "in on")))) {
      roles.set("?vehicle", ids);
    } else if (is_locative(word) && physical && describes && last->preposition != "for" &&
               !cast.is(last_ids[0], "agent") && !cast.is(last_ids[0], "notion")) {
      const bool fits = cast.is(last_ids[0], "place")
                            ? cast.is(ids[0], "place") && among(word, enclosing)
                            : !cast.is(ids[0], "portable") || cast.is(last_ids[0], "portable");
      if (fits) scene.asides.emplace_back(last_ids[0], ids[0]);
    } else if (is_locative(word) && physical && !senses.listed && !clause.object.empty() &&
               adjunct.objects[0].position < clause.position && clause.verb != "be") {
      scene.setting = ids;  // "On the bus she marked the essays."
    } else if (is_locative(word) && physical) {
      if (clause.either) ids.insert(ids.begin(), roles["?site"].begin(), roles["?site"].end());
      if (!clause.either) scene.setting = roles["?site"];
      scene.beside = among(word, nearby);
      roles.set("?site", ids);
    } else if (among(word, towards) && physical && (clause.verb != "be" || clause.adjectives.empty())) {
      if (!roles["?to"].empty()) scene.setting = roles["?to"];
      roles.set("?to", ids);
    } else if (among(word, away_from) && physical) {
      roles.set("?source", ids);
    } else if (!has_goal &&
               (cast.is(ids[0], "place") ? among(word, paths) : cast.is(ids[0], "fixture") && climbs)) {
      roles.set("?site", ids);
    } else {
      if (among(word, "with together_with along_with")) roles.set("?with", ids);
      if (word.ends_with("with") && senses.frames[0].name == "put" && cast.is(ids[0], "portable") &&
          !cast[ids[0]].placed) {
        Ids themes = roles["?theme"];
        themes.insert(themes.end(), ids.begin(), ids.end());
        roles.set("?theme", themes);
      }
      if (word == "for") roles.set("?for", ids);
      scene.relations.emplace_back(word, ids);
    }
    last = &adjunct;
    last_ids = std::move(ids);
  }
}

// Where "back" is.
Ids former_stop(const Roles& roles, const std::string& frame, const Cast& cast) {
  const Ids& figure = roles[roles["?theme"].empty() ? "?agent" : "?theme"];
  if (figure.empty() || cast.asking || (frame == "take" && !roles["?theme"].empty())) return {};
  const std::vector<Id>& stops = cast[figure[0]].stops;
  if (frame == "put" && !stops.empty() && cast.is(stops[0], "item")) return {stops[0]};  // where it belongs
  for (auto stop = stops.rbegin(); stop != stops.rend(); ++stop) {
    const bool wrong_kind = cast.is(*stop, "agent") ? frame == "put" : frame == "give";
    if (*stop != stops.back() && !wrong_kind && !contains(roles["?agent"], *stop)) return {*stop};
  }
  return {};
}

void place_adverbs(Scene& scene, const Senses& senses, Cast& cast) {
  const Clause& clause = *scene.clause;
  Roles& roles = scene.roles;
  const bool moves = is_motion(senses) && roles["?theme"].empty();
  const auto adverb = [&](std::string_view list) {
    return among(clause.particle, list) ||
           std::ranges::any_of(clause.adverbs, [&](const std::string& word) { return among(word, list); });
  };
  for (const char* word : {"home", "upstairs", "downstairs", "outside", "outdoors", "next door"}) {
    if (!adverb(replaced(word, ' ', '_'))) continue;
    const Id place = cast.implied(word);
    cast.mention({place}, {}, 0.3);
    const bool resting =
        clause.verb == "be" || (!senses.frames.empty() && among(senses.frames[0].name, "stay other leave"));
    const Ids& goal = roles[roles["?to"].empty() ? "?site" : "?to"];
    if (!goal.empty() && cast.is(goal[0], "place") && goal[0] != place)
      scene.asides.emplace_back(goal[0], place);
    if (roles["?to"].empty() && !resting) roles.set("?to", {place});
    if (roles["?site"].empty() && resting) roles.set("?site", {place});
  }
  if (!roles["?to"].empty() || !roles["?site"].empty()) return;
  const std::string& frame = senses.frames[0].name;
  const bool thing = !roles["?theme"].empty() && !cast.is(roles["?theme"][0], "agent");
  if (adverb("inside in indoors") && (moves || among(frame, "be put other find see bring take move stay"))) {
    // "opened the box and put the ring inside", "went inside"
    std::optional<Id> inside;
    if (thing && !among(frame, "bring take move"))
      inside = cast.last_mentioned({"container", "furniture", "vehicle"}, roles["?theme"]);
    if (moves)
      inside = cast.last_mentioned(
          {"building", clause.verb == "get" || clause.verb == "climb" ? "vehicle" : "room"});
    if (inside && cast.is(*inside, "room") && !adverb("in")) inside.reset();
    if (!inside) inside = cast.last_mentioned({"building"});
    if (!inside && (moves || !adverb("in"))) inside = cast.implied("house");
    if (inside) roles.set(among(frame, "be find see stay") ? "?site" : "?to", {*inside});
  } else if (adverb("back") || clause.verb == "return" ||
             (adverb("again") && frame == "put" && clause.particle != "down")) {
    roles.set("?to", former_stop(roles, frame, cast));
  } else if (adverb("there") || clause.verb == "arrive") {
    if (const auto place = cast.last_mentioned({"place"})) roles.set("?there", {*place});
  }
}

}  // namespace

const Ids& Roles::operator[](std::string_view role) const {
  for (const auto& [name, ids] : roles_) {
    if (name == role) return ids;
  }
  return none_;
}

void Roles::set(std::string_view role, Ids ids) {
  std::erase_if(roles_, [&](const auto& entry) { return entry.first == role; });
  if (!ids.empty()) roles_.emplace_back(role, std::move(ids));
}

bool is_locative(std::string_view preposition) {
  return among(preposition, enclosing) || among(preposition, nearby) ||
         among(preposition, "under underneath beneath behind between among");
}

Senses senses_of(const Clause& clause, const Lexicon& lexicon) {
  Senses senses;
  const auto look_up = [&](const std::string& words) {
    for (const std::string& frame :
         lexicon.listed_frames(words.empty() ? clause.verb : clause.verb + ' ' + words)) {
      senses.frames.push_back({frame});
    }
  };
  if (!clause.object.empty() && !clause.object[0].head.empty()) {
    look_up(clause.object[0].head);
    if (senses.frames.empty()) look_up(lower(clause.object[0].text));
    senses.idiom = !senses.frames.empty();
  }
  for (const std::string& adjective : clause.adjectives) look_up(adjective);
  if (!clause.particle.empty()) look_up(clause.particle);
  if (clause.object.empty() && !clause.adjuncts.empty()) look_up(clause.adjuncts[0].preposition);
  for (const std::string& adverb : clause.adverbs) {
    if (clause.object.empty()) look_up(adverb);
  }
  if (clause.governs && lexicon.listed("governing", clause.verb)) senses.frames.push_back({"nothing"});
  look_up("");
  // "got to work" and "got the keys", "hid" and "hid it"
  const bool transitive = !clause.object.empty();
  const auto goes = [&](const Weighted& frame) { return (frame.name == "go") != transitive; };
  if (!senses.idiom && clause.particle.empty() && !clause.governs && clause.adjectives.empty())
    std::ranges::stable_partition(senses.frames, goes);
  senses.listed = !senses.frames.empty();
  if (!senses.listed && clause.verb != "be" && lexicon.result_of(clause.verb).empty()) {
    senses.frames = lexicon.inherited_frames(clause.verb);
  }
  if (senses.frames.empty()) senses.frames.push_back({clause.verb == "be" ? "be" : "other"});
  return senses;
}

void bind_phrases(const Clause& clause, const Senses& senses, const Lexicon& lexicon, Cast& cast,
                  Bindings& bindings) {
  Binder(clause, senses, lexicon, cast, bindings).run();
}

Scene stage(const Clause& clause, const Senses& senses, const Bindings& bindings, Cast& cast) {
  Scene scene{.clause = &clause};
  Roles& roles = scene.roles;
  Ids subject = entities(clause.subject, bindings);
  if (clause.mood == Mood::command && subject.empty()) {
    subject = cast.resolve({.kind = Phrase::Kind::pronoun, .head = "you"}, {})[0].ids;
  }
  const Ids object = entities(clause.object, bindings);
  const bool acts = !subject.empty() && cast.is(subject[0], "agent");
  roles.set("?subject", subject);
  if (acts) roles.set("?agent", subject);
  // "The vase broke": what cannot act undergoes.
  roles.set("?theme", acts || !clause.object.empty() ? object : subject);
  roles.set("?to", entities(clause.indirect, bindings));
  place_adjuncts(scene, senses, bindings, cast);
  place_adverbs(scene, senses, cast);
  roles.set("?goal", roles["?to"].empty() ? roles["?site"] : roles["?to"]);
  if (!among(senses.frames[0].name, "be take put give")) {
    if (const auto vehicle = cast.last_mentioned({"vehicle"})) roles.set("?last-vehicle", {*vehicle});
    if (const auto building = cast.last_mentioned({"building"})) roles.set("?last-building", {*building});
  }
  // "her backpack", when first heard of, is the one that she has with her.
  for (const char* role : {"?goal", "?source"}) {
    const Ids ids = roles[role];
    if (ids.empty() || !acts || !(cast.is(ids[0], "luggage") || cast.is(ids[0], "clothing")) ||
        cast[ids[0]].placed)
      continue;
    if (cast[ids[0]].owner == subject[0]) roles.set("?bag", ids);
  }
  return scene;
}

}  // namespace lpf::text
