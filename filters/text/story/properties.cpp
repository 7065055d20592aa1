// Clauses with "be", and the adjectives that other verbs leave behind.
#include <fmt/core.h>

#include "filters/text/english/words.hpp"
#include "filters/text/story/meaning.hpp"

namespace lpf::text {
namespace {

Item call(std::string action, std::vector<std::string> arguments) {
  return {.action = std::move(action), .arguments = std::move(arguments)};
}

}  // namespace

Item Interpreter::located(Id figure, Id ground, bool negated) const {
  const std::string& what = cast_[figure].name;
  const std::string& where = cast_[ground].name;
  const bool at_place = cast_.is(ground, "place");
  const bool nested = cast_.is(figure, "place");
  Item item = observation(nested     ? fmt::format("(within {} {})", what, where)
                          : at_place ? fmt::format("(at {} {})", what, where)
                                     : fmt::format("(holds {} {})", where, what));
  if (at_place && !nested) {
    item.wider = fmt::format("(or {} (exists (?p - place) (and (within ?p {}) (at {} ?p))))", item.formula,
                             where, what);
  }
  if (negated) return observation(item.wider.empty() ? item.formula : item.wider, true);
  if (cast_.asking || (nested && !at_place)) return item;
  // The first word on where a thing is places it; a later one is evidence.
  const bool agent = cast_.is(figure, "agent");
  if (nested || (agent ? !at_place : !cast_[figure].placed)) {
    item.kind = Item::Kind::action;
    item.action = nested                                 ? "enclose"
                  : at_place                             ? "shift"
                  : agent && cast_.is(ground, "fixture") ? "settle"
                                                         : "stow";
    item.arguments = {what, where};
  }
  return item;
}

std::string Interpreter::has_quality(Id id, const Quality& quality) {
  const std::string& name = cast_[id].name;
  std::string formula =
      knowledge_.is_predicate(quality.name)
          ? fmt::format("({} {})", quality.name, name)
          : fmt::format("(is {} {})", std::string(name), cast_[cast_.quality(quality.name)].name);
  if (quality.name == "full" && cast_.asking && !quality.present && cast_.is(id, "thing")) {
    formula = fmt::format("(or {} (exists (?y - thing) (holds {} ?y)))", formula, cast_[id].name);
  }
  return quality.present ? formula : "(not " + formula + ')';
}

void Interpreter::qualify(Id id, const Quality& quality, bool changes, std::vector<Item>& items) {
  const bool plain = cast_.asking || knowledge_.is_predicate(quality.name);
  const Id adjective = plain ? id : cast_.quality(quality.name);
  if (!plain && quality.present && cast_.is(adjective, "colour") && changes) {
    for (const Id colour : cast_.all("colour")) {
      if (colour != adjective) items.push_back(call("cease", {cast_[id].name, cast_[colour].name}));
    }
  }
  items.push_back(changes && !plain
                      ? call(quality.present ? "become" : "cease", {cast_[id].name, cast_[adjective].name})
                      : observation(has_quality(id, quality)));
}

// "washed the cup", "left the door open", "grew tired"
void Interpreter::add_results(const Scene& scene, std::vector<Item>& items) {
  const Clause& clause = *scene.clause;
  const Ids& bearers = scene.roles[scene.roles["?theme"].empty() ? "?subject" : "?theme"];
  std::vector<std::string> words = clause.adjectives;
  if (std::string result = knowledge_.lexicon.result_of(clause.verb); !result.empty())
    words.push_back(std::move(result));
  // "Tom was tired" may have been parsed as a passive.
  const bool participle = clause.passive && clause.subject.empty() && !cast_.asking &&
                          knowledge_.lexicon.listed_frames(clause.verb).empty() && words.empty() &&
                          clause.adjuncts.empty();
  if (participle) words.push_back(clause.form);
  if (among(clause.verb, "leave keep stay remain") && among(clause.particle, "on off"))
    words.push_back(clause.particle);
  const bool changes = !participle && !among(clause.verb, "feel seem look stay remain leave keep find");
  for (const std::string& word : words) {
    Quality quality = knowledge_.lexicon.quality(word);
    if (clause.negated) quality.present = !quality.present;
    for (const Id id : bearers) {
      qualify(id, quality, changes && !clause.negated, items);
      if (clause.negated) items.back().kind = Item::Kind::presumption;
    }
  }
}

void Interpreter::compare(Id greater, Id lesser, const std::string& scale, bool negated,
                          std::vector<Item>& items) {
  const std::string axis = cast_[cast_.quality(scale)].name;
  const std::vector<std::string> up = {cast_[greater].name, cast_[lesser].name, axis};
  const std::vector<std::string> down = {up[1], up[0], axis};
  if (!cast_.asking) return items.push_back(negated ? call("match", down) : call("exceed", up));
  Item& item = items.emplace_back(observation(call_text("exceeds", up)));
  item.contrary = call_text("matches", down);
  if (negated) std::swap(item.formula, item.contrary);
}

// Returns whether the clause's adjective went into a relation.
bool Interpreter::relate(const Scene& scene, Id subject, std::vector<Item>& items) {
  const Clause& clause = *scene.clause;
  const std::string name = cast_[subject].name;
  bool used = false;
  for (const auto& [preposition, others] : scene.relations) {
    const std::string word = preposition.substr(0, preposition.find(' '));
    const auto directions = knowledge_.lexicon.sections("direction");
    const auto axis = std::ranges::find_if(directions, [&](const Expression& entry) {
      return entry.items[1].word == word || entry.items[2].word == word;
    });
    for (const Id other : others) {
      const std::string other_name = cast_[other].name;
      if (axis != directions.end()) {
        const bool up = axis->items[1].word == word;
        const std::string direction = cast_[cast_.quality(word)].name;
        if (name[0] == '?' || other_name[0] == '?') {
          items.push_back(observation(call_text("adjoins", {name, direction, other_name})));
          continue;
        }
        compare(up ? subject : other, up ? other : subject, axis->items[1].word, clause.negated, items);
        if (cast_.asking || clause.negated) continue;
        // Due north is neither east nor west.
        const std::string across = cast_[cast_.quality(axis->items[3].word)].name;
        items.push_back(call("match", {name, other_name, across}));
        items.push_back(call("match", {other_name, name, across}));
        items.push_back(call("adjoin", {name, direction, other_name,
                                        cast_[cast_.quality(axis->items[up ? 2 : 1].word)].name}));
      } else if (clause.adjectives.empty()) {
        if (word != "with" || !cast_.is(other, "agent") || !cast_.is(subject, "thing")) continue;
        const bool both = cast_.is(subject, "agent");
        items.push_back(!both ? located(subject, other, clause.negated)
                              : observation(fmt::format("(exists (?p - place) (and (at {} ?p) (at {} ?p)))",
                                                        name, other_name),
                                            clause.negated));
      } else if (word == "than") {
        const Quality& scale = knowledge_.lexicon.scale(clause.adjectives.back());
        const bool up =
            scale.present != (contains(clause.adverbs, "less") || contains(clause.adjectives, "less"));
        compare(up ? subject : other, up ? other : subject, scale.name, clause.negated, items);
        used = true;
      } else if (clause.adjectives[0] == "full" && cast_.is(other, "thing") && cast_.is(subject, "thing")) {
        items.push_back(located(other, subject, clause.negated));
      } else if (among(word, "of with to about")) {
        const std::vector<std::string> arguments = {name, cast_[cast_.quality(clause.adjectives[0])].name,
                                                    other_name};
        // What holds of a kind holds of its members.
        items.push_back(
            !cast_.asking
                ? call(clause.negated ? "unrelate" : "relate", arguments)
                : observation(
                      fmt::format("(or {} (exists (?k - quality) (and (is {} ?k) (related ?k {} {}))))",
                                  call_text("related", arguments), name, arguments[1], other_name),
                      clause.negated));
        used = word == "of" || cast_.asking;
      }
    }
  }
  return used;
}

void Interpreter::locate(const Scene& scene, Id subject, std::vector<Item>& items) {
  const Clause& clause = *scene.clause;
  const Ids& grounds = scene.roles[scene.roles["?goal"].empty() ? "?there" : "?goal"];
  const bool movable = cast_.is(subject, "thing");
  if (grounds.empty() || (!movable && !(cast_.is(subject, "place") && cast_.is(grounds[0], "place")))) return;
  if (!clause.either || clause.negated || grounds.size() == 1 || !movable) {
    for (const Id ground : clause.negated ? grounds : Ids{grounds[0]}) {
      if (ground != subject) items.push_back(located(subject, ground, clause.negated));
    }
    return;
  }
  // Whoever says "either here or there" has lost track, so what was known before counts for nothing.
  Item item{.kind = cast_.asking ? Item::Kind::observation : Item::Kind::action,
            .action = "shift",
            .formula = "(or"};
  for (const Id ground : grounds) {
    item.arguments = {cast_[subject].name, cast_[ground].name};
    item.variants.push_back({call_text(cast_.is(ground, "place") ? "shift" : "stow", item.arguments),
                             1.0 / static_cast<double>(grounds.size())});
    item.formula += ' ' + located(subject, ground).formula;
  }
  item.formula += ')';
  items.push_back(std::move(item));
}

// "Rex is a dog", "Ann is Tom's sister"
void Interpreter::describe(const Scene& scene, Id subject, std::vector<Item>& items) {
  const Clause& clause = *scene.clause;
  if (clause.object.empty() || clause.object[0].kind != Phrase::Kind::common || clause.object[0].head.empty())
    return;
  const Phrase& noun = clause.object[0];
  qualify(subject, {noun.head, !clause.negated}, true, items);
  for (const std::string& modifier : noun.modifiers) {
    if (!clause.negated) qualify(subject, knowledge_.lexicon.quality(modifier), false, items);
  }
  if (cast_.asking || clause.negated) return;
  Entity& entity = cast_[subject];
  entity.nouns.push_back(noun.head);
  if (entity.type == "person" && knowledge_.lexicon.noun(noun.head).usual == "animal") entity.type = "animal";
  if (knowledge_.lexicon.listed("male", noun.head)) entity.gender = Gender::male;
  if (knowledge_.lexicon.listed("female", noun.head)) entity.gender = Gender::female;
}

Meaning Interpreter::property(const Scene& scene) {
  const Clause& clause = *scene.clause;
  Meaning meaning{"be"};
  std::vector<Item>& items = meaning.items;
  for (const auto& [figure, ground] : scene.asides) {
    if (!cast_.asking) items.push_back(located(figure, ground));
  }
  for (const Id subject : scene.roles["?subject"]) {
    if (clause.verb != "be") {
      // What fits in a thing is smaller than it.
      for (const Id holder : scene.roles["?goal"]) compare(holder, subject, "size", clause.negated, items);
      continue;
    }
    describe(scene, subject, items);
    locate(scene, subject, items);
    std::vector<std::string> words =
        relate(scene, subject, items) ? std::vector<std::string>() : clause.adjectives;
    if (among(clause.particle, "on off out") && !cast_.is(subject, "agent")) words.push_back(clause.particle);
    for (const std::string& word : words) {
      Quality quality = knowledge_.lexicon.quality(word);
      if (clause.negated) quality.present = !quality.present;
      qualify(subject, quality, false, items);
    }
  }
  return meaning;
}

}  // namespace lpf::text
