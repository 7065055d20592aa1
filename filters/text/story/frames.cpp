// Runs the lexicon's frames. A frame is a list of ways, and the first whose roles are all filled by
// entities of the right types gives the items.
#include <fmt/format.h>

#include "filters/text/english/words.hpp"
#include "filters/text/story/meaning.hpp"

namespace lpf::text {
namespace {

constexpr int deepest_frame = 8;
constexpr double kept_share = 0.25;  // of the commonest sense's weight

std::string summary(const Meaning& meaning) {
  std::string text;
  for (const Item& item : meaning.items) text += call_text(item.action, item.arguments) + item.formula;
  return text;
}

}  // namespace

std::string call_text(std::string_view action, const std::vector<std::string>& arguments) {
  std::string text = "(";
  text += action;
  for (const std::string& argument : arguments) text.append(" ").append(argument);
  return text + ')';
}

Item observation(std::string formula, bool negated) {
  return {.kind = Item::Kind::observation, .formula = negated ? "(not " + formula + ')' : std::move(formula)};
}

std::vector<Meaning> Interpreter::meanings(const Scene& scene, const Senses& senses) {
  if (scene.clause->verb == "be" || senses.frames[0].name == "fit") return {property(scene)};
  // "The door was locked" says how it was, not that anyone locked it.
  const Clause& clause = *scene.clause;
  const auto quality = knowledge_.lexicon.listed_quality(clause.form);
  if (quality && clause.passive && clause.subject.empty() && clause.adjuncts.empty() &&
      clause.particle.empty() && quality->name != "gone" && clause.tense != Tense::earlier_past &&
      !cast_.asking) {
    Meaning state{"be"};
    for (const Id id : scene.roles["?theme"])
      qualify(id, {quality->name, quality->present != clause.negated}, false, state.items);
    return {state};
  }
  std::vector<Meaning> found;
  for (const Weighted& frame : senses.frames) {
    if (!found.empty() && (senses.listed || frame.weight < kept_share * found[0].weight)) break;
    std::optional<Meaning> meaning = by_frame(scene, frame.name);
    // A rare sense is no better a guess than none, unless a preposition bears it out.
    const bool rare = frame.weight < kept_share * senses.frames[0].weight && scene.roles["?goal"].empty();
    if (!meaning || rare) continue;
    meaning->weight = frame.weight;
    const auto same = std::ranges::find(found, summary(*meaning), summary);
    if (same == found.end()) found.push_back(std::move(*meaning));
  }
  if (found.empty()) {
    found.push_back(by_frame(scene, "other").value_or(Meaning{}));
    if (found[0].frame.empty()) set_scene(scene, false, found[0].items);
  }
  for (Meaning& meaning : found) {
    // "left without it": it stayed behind.
    for (const auto& [preposition, things] : scene.relations) {
      if (preposition != "without" || scene.roles["?agent"].empty() || !cast_.is(things[0], "item") ||
          cast_.asking)
        continue;
      meaning.items.insert(meaning.items.begin(), located(things[0], scene.roles["?agent"][0], true));
    }
    add_results(scene, meaning.items);
  }
  return found;
}

std::optional<Meaning> Interpreter::by_frame(const Scene& scene, const std::string& frame) {
  const Clause& clause = *scene.clause;
  Attempt attempt{&clause};
  Meaning meaning{frame};
  if (clause.negated && knowledge_.lexicon.entry("frame", "not-" + frame) != nullptr) {
    if (apply_frame("not-" + frame, scene.roles, attempt)) meaning.items = std::move(attempt.items);
    return meaning;
  }
  if (!apply_frame(frame, scene.roles, attempt)) return std::nullopt;
  if (!clause.negated) set_scene(scene, attempt.used_site, meaning.items);
  for (Item& item : attempt.items) {
    if (!clause.negated || item.kind == Item::Kind::observation) meaning.items.push_back(std::move(item));
  }
  // Of a denied action nothing is left; of a denied state, the denial of its last part.
  const bool state = meaning.items.size() == attempt.items.size();
  if (clause.negated && !meaning.items.empty()) {
    const Item last = meaning.items.back();
    meaning.items.clear();
    if (state) meaning.items.push_back(observation(last.wider.empty() ? last.formula : last.wider, true));
  }
  return meaning;
}

// The locations that the frame had no use for say where the action took place.
void Interpreter::set_scene(const Scene& scene, bool site_used, std::vector<Item>& items) const {
  if (scene.clause->negated) return;
  for (const auto& [figure, ground] : scene.asides) items.push_back(located(figure, ground));
  Ids sites = scene.setting;
  if (!site_used) sites.insert(sites.end(), scene.roles["?site"].begin(), scene.roles["?site"].end());
  Ids agents = scene.roles["?agent"];
  for (const Id companion : scene.roles["?with"]) {
    if (!agents.empty() && cast_.is(companion, "agent")) agents.push_back(companion);
  }
  const Ids& themes = scene.roles["?theme"];
  for (const Id site : sites) {
    if (cast_.is(site, "agent") || contains(themes, site)) continue;
    const bool seat =
        cast_.is(site, "place") || cast_.is(site, "vehicle") ||
        knowledge_.lexicon.listed("seats", cast_[site].nouns.empty() ? "" : cast_[site].nouns[0]);
    const bool of_agent = !agents.empty() && (seat || scene.beside || themes.empty());
    for (const Id figure : of_agent ? agents : themes) {
      const bool wears = of_agent && cast_.is(site, "portable") && !cast_.is(figure, "animal");
      if (cast_.is(figure, "thing") && !cast_.is(figure, "notion") && !wears)
        items.push_back(located(figure, site));
    }
  }
}

bool Interpreter::apply_frame(const std::string& frame, const Roles& roles, Attempt& attempt) {
  const std::vector<Expression>* ways = knowledge_.lexicon.entry("frame", frame);
  if (ways == nullptr || attempt.depth == deepest_frame) return false;
  ++attempt.depth;
  const bool applied =
      std::ranges::any_of(*ways, [&](const Expression& way) { return apply_way(way.items, roles, attempt); });
  --attempt.depth;
  return applied;
}

bool Interpreter::apply_way(std::span<const Expression> steps, const Roles& roles, Attempt& attempt) {
  const std::size_t before = attempt.items.size();
  const bool used_site = attempt.used_site;
  if (std::ranges::all_of(steps, [&](const Expression& step) { return apply_step(step, roles, attempt); }))
    return true;
  attempt.items.resize(before);
  attempt.used_site = used_site;
  return false;
}

Ids Interpreter::argument(const Expression& word, const Roles& roles, Attempt& attempt) {
  if (word.word.starts_with('?')) {
    const Ids& ids = roles[word.word];
    attempt.used_site |= !ids.empty() && ids == roles["?site"];
    return ids;
  }
  const auto constant = knowledge_.domain->vocabulary.object_names.find(word.word);
  return {constant ? *constant : cast_.implied(replaced(word.word, '_', ' '))};
}

bool Interpreter::apply_step(const Expression& step, const Roles& roles, Attempt& attempt) {
  const std::string_view head = step.head();
  const auto words = step.arguments();
  if (head[0] == '?') {
    const Ids& ids = roles[head];
    return !ids.empty() && (words.empty() || cast_.is(ids[0], words[1].word));
  }
  if (head == "not") return roles[words[0].word].empty();
  if (among(head, "new old indoors")) {
    if (roles[words[0].word].empty()) return false;
    const Entity& entity = cast_[roles[words[0].word][0]];
    if (head != "indoors") return entity.placed == (head == "old");
    const auto place = std::find_if(entity.stops.rbegin(), entity.stops.rend(),
                                    [&](Id id) { return cast_.is(id, "place"); });
    return place == entity.stops.rend() || knowledge_.lexicon.listed("homes", lower(cast_[*place].text));
  }
  if (head == ":particle") return std::ranges::contains(words, attempt.clause->particle, &Expression::word);
  if (head == ":observe" || head == ":presume") return apply_formula(step, roles, attempt);
  if (head == ":maybe" || head == ":later") {
    const std::size_t before = attempt.items.size();
    apply_way(words, roles, attempt);
    for (std::size_t i = before; head == ":later" && i < attempt.items.size(); ++i)
      attempt.items[i].later = true;
    return true;
  }
  if (head == ":like") {
    Roles changed = roles;
    for (std::size_t i = 1; i + 1 < words.size(); i += 2) {
      if (words[i + 1].word != "nothing" && roles[words[i + 1].word].empty()) return false;
      changed.set(words[i].word, roles[words[i + 1].word]);
    }
    return apply_frame(words[0].word, changed, attempt);
  }
  if (head != ":locate") return apply_call(step, roles, attempt);
  const Ids figures = argument(words[0], roles, attempt);
  const Ids grounds = argument(words[1], roles, attempt);
  if (figures.empty() || grounds.empty() || !cast_.is(figures[0], "thing")) return false;
  if (!cast_.is(grounds[0], "thing") && !cast_.is(grounds[0], "place")) return false;
  for (const Id figure : figures) {
    if (figure != grounds[0]) attempt.items.push_back(located(figure, grounds[0], false));
    if (attempt.clause->negated && figure != grounds[0] && attempt.items.back().kind == Item::Kind::action &&
        attempt.clause->verb != "leave") {
      attempt.items.back() = observation(attempt.items.back().formula);
    }
  }
  return true;
}

bool Interpreter::apply_formula(const Expression& step, const Roles& roles, Attempt& attempt) {
  std::size_t copies = 1;
  for (std::size_t copy = 0; copy < copies; ++copy) {
    bool filled = true;
    Item item = observation(substituted(step.items[1], [&](const std::string& word) {
      if (!word.starts_with('?')) return word;
      const Ids& ids = roles[word];
      filled = filled && !ids.empty();
      copies = std::max(copies, ids.size());
      return ids.empty() ? word : cast_[ids[std::min(copy, ids.size() - 1)]].name;
    }));
    if (!filled) return false;
    if (step.head() == ":presume") item.kind = Item::Kind::presumption;
    attempt.items.push_back(std::move(item));
  }
  return true;
}

bool Interpreter::apply_call(const Expression& call, const Roles& roles, Attempt& attempt) {
  const Action* action = knowledge_.action(call.head());
  if (action == nullptr) return false;
  const auto words = call.arguments();
  const Names& type_names = knowledge_.domain->vocabulary.type_names;
  std::vector<Ids> choices;
  std::size_t varying = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    Ids& ids = choices.emplace_back(argument(words[i], roles, attempt));
    const auto misfit = [&](Id id) {
      return std::ranges::none_of(action->parameters[i].types,
                                  [&](Type type) { return cast_.is(id, type_names[type]); });
    };
    ids.erase(std::remove_if(ids.begin(), ids.end(), misfit), ids.end());
    if (ids.empty()) return false;
    // Each agent goes, but a thing that they put down together is put down once.
    if (words[i].word == "?theme" || (ids.size() > 1 && words[varying].word != "?theme")) varying = i;
  }
  for (std::size_t copy = 0; copy < (choices.empty() ? 1 : choices[varying].size()); ++copy) {
    Item& item = attempt.items.emplace_back(Item{.action = std::string(call.head())});
    for (std::size_t i = 0; i < choices.size(); ++i)
      item.arguments.push_back(cast_[choices[i][i == varying ? copy : 0]].name);
    if (item.action == "go" && words[0].word == "?agent") refine(item, roles, *attempt.clause);
  }
  return true;
}

// A general verb of motion is a choice among the manners of going, each as likely as WordNet's count
// of its verb, times the lexicon's factor for this kind of destination.
void Interpreter::refine(Item& item, const Roles& roles, const Clause& clause) const {
  const Lexicon& lexicon = knowledge_.lexicon;
  const Id goal = *cast_.named(item.arguments[1]);
  const bool general = lexicon.listed("general-motion", clause.verb) && roles["?vehicle"].empty();
  double total = 0;
  for (const Expression& refinement : lexicon.sections("refinement")) {
    const std::string& manner = refinement.items[1].word;
    if (!general) {
      if (lexicon.is_manner_of(clause.verb, manner)) item.action = manner;
      continue;
    }
    const auto factors = refinement.arguments().subspan(1);
    const auto factor =
        std::ranges::find_if(factors, [&](const Expression& pair) { return cast_.is(goal, pair.head()); });
    const double weight = lexicon.motion_count(manner) *
                          (factor == factors.end() ? 1 : to_number(factor->items.back().word).value_or(0));
    if (weight > 0) item.variants.push_back({call_text(manner, item.arguments), weight});
    total += weight;
  }
  for (Weighted& variant : item.variants) variant.weight /= total;
}

}  // namespace lpf::text
