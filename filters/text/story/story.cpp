#include "filters/text/story/story.hpp"

#include <fmt/format.h>

#include <numeric>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

constexpr double least_parse_weight = 0.3;

// What is said in quotes is not the story's own word.
std::string without_speech(const std::string& text) {
  const std::size_t open = text.find('"');
  const std::size_t close = text.rfind('"');
  if (close == open || split(std::string_view(text).substr(open, close - open)).size() < 3) return text;
  const std::string rest = text.substr(0, open) + text.substr(close + 1);
  return split(rest).size() < 2 ? text : rest;
}

// The phrase of a clause whose referent is most in doubt; -1 if none is.
int doubtful_phrase(const Clause& clause, const Bindings& bindings) {
  int position = -1;
  double closest = 0;
  const auto consider = [&](const Phrases& phrases) {
    for (const Phrase& phrase : phrases) {
      const auto found = bindings.find(phrase.position);
      if (found == bindings.end() || found->second.size() < 2) continue;
      const double share = found->second[1].weight / found->second[0].weight;
      if (share > closest) std::tie(position, closest) = std::pair(phrase.position, share);
    }
  };
  consider(clause.subject);
  consider(clause.object);
  consider(clause.indirect);
  for (const Adjunct& adjunct : clause.adjuncts) consider(adjunct.objects);
  return position;
}

template <typename Range>
std::vector<double> weights_of(const Range& range) {
  std::vector<double> weights;
  weights.reserve(range.size());
  for (const auto& alternative : range) weights.push_back(alternative.weight);
  return weights;
}

}  // namespace

void Story::read(const Sentence& sentence) {
  const std::size_t index = sentences.size();
  sentences.push_back(sentence);
  cast.next_sentence();
  const auto note = [&](std::string message) { notes.push_back({index, std::move(message)}); };
  if (sentence.text.ends_with('?')) return note("a question in the story states nothing");
  const std::vector<Parse>& all = parser.parse(without_speech(sentence.text));
  if (all.empty() && split(sentence.text).size() > max_sentence_words) {
    return note(fmt::format("not read, as it is past the limit of {} words", max_sentence_words));
  }
  if (all.empty() || all[0].clauses.empty()) return note("not understood");
  if (!all[0].unread.empty())
    note(fmt::format("the words '{}' were not understood", fmt::join(all[0].unread, " ")));

  const std::span parses(all.begin(), std::find_if(all.begin() + 1, all.end(), [](const Parse& parse) {
                           return parse.weight < least_parse_weight;
                         }));
  const std::vector<std::string> names = add_readings(weights_of(parses));
  const std::size_t first = events.size();
  Bindings bindings;
  read_parse(parses[0], names[0], bindings);
  // The other parses keep what they share with it, and leave nothing for later sentences to refer to.
  for (std::size_t i = 1; i < parses.size(); ++i) {
    const Cast likeliest = cast;
    read_parse(parses[i], names[i], bindings);
    cast.forget_since(likeliest);
  }
  for (std::size_t i = first; i < events.size(); ++i) {
    const Event& event = events[i];
    if (event.parse != parses.data() || !event.asserted() || event.clause().negated) continue;
    if (event.meaning.items.empty() && (event.meaning.frame.empty() || event.meaning.frame == "be")) {
      note(fmt::format("no action or property is known for '{}'", event.clause().text));
    }
  }
}

std::vector<std::string> Story::add_readings(const std::vector<double>& weights) {
  if (weights.size() < 2) return {""};
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::string> names;
  std::vector<Weighted>& group = readings.emplace_back();
  for (const double weight : weights) {
    names.push_back(fmt::format("reading.{}.{}", readings.size(), names.size() + 1));
    group.push_back({names.back(), weight / total});
  }
  return names;
}

void Story::read_parse(const Parse& parse, const std::string& reading, Bindings& bindings) {
  pronoun_readings_.clear();
  const std::vector<double> keys = clause_order(parse);
  std::multimap<double, Event> ordered;
  for (const Clause& clause : parse.clauses) {
    if (clause.parent == -1) day_part_ = day_part(clause, day_part_);
  }
  for (const Clause& clause : parse.clauses) {
    const bool cataphoric = clause.parent > &clause - parse.clauses.data() && cast.all("agent").empty() &&
                            !clause.subject.empty() && clause.subject[0].kind == Phrase::Kind::pronoun;
    if (cataphoric) {
      const Clause& main = parse.clauses[clause.parent];
      bind_phrases({.verb = main.verb, .subject = main.subject}, senses_of(main, knowledge.lexicon),
                   knowledge.lexicon, cast, bindings);
    }
    for (Event& event : read_clause(parse, clause, bindings, reading)) {
      ordered.emplace(keys[&clause - parse.clauses.data()], std::move(event));
    }
    cast.next_clause();
  }
  const std::vector<std::string>& opening = parse.clauses[0].adverbs;
  const bool flashback = contains(opening, "before that") || contains(opening, "earlier");
  for (auto& entry : ordered) {
    entry.second.rank = static_cast<double>(sentences.size()) - (flashback ? 1.5 : 0);
    events.push_back(std::move(entry.second));
  }
}

std::vector<Event> Story::read_clause(const Parse& parse, const Clause& clause, Bindings& bindings,
                                      const std::string& reading) {
  const Senses senses = senses_of(clause, knowledge.lexicon);
  const auto first_new = static_cast<Id>(cast.size());
  // "her brother Tom": the name and the noun are one person.
  if (clause.verb == "be" && clause.link == "relative" && clause.form.empty() && !clause.object.empty()) {
    const bool name_first = clause.subject[0].kind == Phrase::Kind::name;
    const Phrase& name = name_first ? clause.subject[0] : clause.object[0];
    const Phrase& noun = name_first ? clause.object[0] : clause.subject[0];
    if (name.kind == Phrase::Kind::name && !bindings.contains(name.position)) {
      if (!bindings.contains(noun.position))
        bindings[noun.position] = cast.resolve(noun, {.kind = Slot::Kind::doer});
      for (const Referent& referent : bindings[name.position] = bindings[noun.position])
        cast.christen(referent.ids[0], name);
    }
  }
  bind_phrases(clause, senses, knowledge.lexicon, cast, bindings);

  Interpreter interpreter(knowledge, cast);
  std::vector<Event> found;
  const auto add = [&](const Bindings& chosen, const std::string& name, bool senses_too) {
    Event event{.sentence = sentences.size() - 1,
                .parse = &parse,
                .scene = stage(clause, senses, chosen, cast),
                .day_part = day_part_};
    Scene scene = event.scene;
    if (clause.tense == Tense::earlier_past && !scene.roles["?theme"].empty() && clause.link != "after") {
      // "She had left it on the bus" says where it is, and nothing of where she is now.
      const Id theme = scene.roles["?theme"][0];
      if (theme >= first_new && !cast[theme].placed && scene.roles["?goal"].empty())
        event.day_part = INT32_MIN;
      if (!scene.roles["?goal"].empty() && cast.is(theme, "item")) scene.roles.set("?agent", {});
    }
    // "The letter that Ann wrote" tells whose it is, not that she has it now.
    if (clause.link == "relative" && !clause.aside && among(senses.frames[0].name, "make cook"))
      scene.roles.set("?agent", {});
    std::vector<Meaning> meanings = interpreter.meanings(scene, senses);
    if (!senses_too || !event.asserted()) meanings.resize(1);
    const std::vector<std::string> names = add_readings(weights_of(meanings));
    for (std::size_t i = 0; i < meanings.size(); ++i) {
      event.meaning = std::move(meanings[i]);
      event.reading = meanings.size() > 1 ? names[i] : name;
      found.push_back(event);
    }
  };
  const int doubt = reading.empty() ? doubtful_phrase(clause, bindings) : -1;
  if (doubt < 0) {
    add(bindings, reading, reading.empty());
  } else {
    if (!pronoun_readings_.contains(doubt))
      pronoun_readings_[doubt] = add_readings(weights_of(bindings[doubt]));
    for (std::size_t i = 0; i < bindings[doubt].size(); ++i) {
      Bindings chosen = bindings;
      std::swap(chosen[doubt][0], chosen[doubt][i]);
      add(chosen, pronoun_readings_[doubt][i], false);
    }
  }
  if (found[0].asserted()) {
    for (Event& event : found) introduce(first_new, event);
    take_note(found[0]);
  }
  for (Event& event : found) {
    // Wanting to shut the window does not shut it, but does say that it is open.
    const bool presupposes = (clause.mood == Mood::wish || clause.mood == Mood::future) && !clause.negated;
    std::erase_if(event.meaning.items, [&](const Item& item) {
      return !event.asserted() && (!presupposes || item.kind != Item::Kind::presumption);
    });
    for (const Item& item : event.meaning.items) leave_open(item.formula);
  }
  return found;
}

// "the kitchen table" is in the kitchen, and "the red box" is red.
void Story::introduce(Id first_new, Event& event) {
  std::vector<Item>& items = event.meaning.items;
  Interpreter interpreter(knowledge, cast);
  std::vector<Item> before;
  for (auto id = first_new, end = static_cast<Id>(cast.size()); id < end; ++id) {
    if (!cast.is(id, "thing") || cast[id].proper) continue;
    if (const auto whole = cast[id].whole; whole && (cast.is(*whole, "place") || cast.is(*whole, "item"))) {
      before.push_back({.action = cast.is(*whole, "place") ? "shift" : "stow",
                        .arguments = {cast[id].name, cast[*whole].name}});
    }
    // "opened her umbrella"
    const bool handled = among(event.meaning.frame, "open close switch-on switch-off") &&
                         !event.clause().negated && contains(event.scene.roles["?theme"], id);
    if (const auto owner = cast[id].owner;
        handled && cast.is(id, "portable") && owner && contains(event.scene.roles["?agent"], *owner)) {
      before.push_back({.action = "take", .arguments = {cast[*owner].name, cast[id].name}});
    }
    for (const std::string& word : cast[id].modifiers) {
      if (!knowledge.lexicon.listed_quality(word) && knowledge.lexicon.noun(word).usual != "colour") continue;
      before.push_back(observation(interpreter.has_quality(id, knowledge.lexicon.quality(word))));
    }
  }
  items.insert(items.begin(), before.begin(), before.end());
}

// Keeps the few notes that reading the next sentence needs, and slips in what was put off.
void Story::take_note(Event& event) {
  for (const Id sender : event.meaning.frame == "send" ? event.scene.roles["?agent"] : Ids()) {
    for (const Id sent : event.scene.roles["?theme"]) cast[sent].stops.push_back(sender);
  }
  std::vector<Item> items;
  for (Item& item : event.meaning.items) {
    const auto concerns = [&](const auto& waiting) {
      return contains(item.arguments, waiting.second.arguments.back());
    };
    std::erase_if(pending_, concerns);
    if (among(item.action, "go walk drive fly") && event.reading.empty()) {
      const auto due = std::ranges::stable_partition(
          pending_, [&](const auto& waiting) { return waiting.first != item.arguments[0]; });
      for (const auto& waiting : due) items.push_back(waiting.second);
      pending_.erase(due.begin(), due.end());
    }
    const Ids& agents = event.scene.roles["?agent"];
    if (item.later && !item.arguments.empty() && !agents.empty()) {
      pending_.emplace_back(cast[agents[0]].name, item);
      continue;
    }
    items.push_back(item);

    if (const auto words = split(item.formula, "() ");
        item.arguments.empty() && words.size() == 3 && among(words[0], "at holds")) {
      const bool at = words[0] == "at";
      cast[*cast.named(words[at ? 1 : 2])].stops.push_back(*cast.named(words[at ? 2 : 1]));
    }
    if (item.arguments.empty()) continue;
    const auto argument = [&](std::size_t i) { return *cast.named(item.arguments[i]); };
    for (std::size_t i = 0; i < item.arguments.size(); ++i) {
      const bool works = among(item.action, "open close lock unlock switch-on switch-off");
      cast[argument(i)].worked |= works;
      cast[argument(i)].placed |= !works && !among(item.action, "become cease break repair");
    }
    if (among(item.action, "take have-brought")) cast[argument(1)].stops.push_back(argument(0));
    if (among(item.action, "stow shift settle go walk drive fly"))
      cast[argument(0)].stops.push_back(argument(1));
    if (item.action == "give") cast[argument(1)].stops.push_back(argument(0));
    if (among(item.action, "put give")) cast[argument(1)].stops.push_back(argument(2));
    if (item.action == "drop")
      cast[argument(1)].stops.push_back(cast[argument(0)].holder().value_or(cast.implied("elsewhere")));
    if (item.action == "destroy") cast[argument(0)].gone = true;
  }
  for (const Id id : event.scene.roles["?subject"]) cast[id].placed |= cast.is(id, "agent");
  event.meaning.items = std::move(items);
}

void Story::leave_open(std::string_view formula) {
  const auto words = split(formula, "() ");
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const bool general = words[i] == "is" && i + 2 < words.size();
    if (words[i].data()[-1] != '(' || (!general && !knowledge.is_predicate(words[i]))) continue;
    const auto bearer = cast.named(words[i + 1]);
    if (bearer && (!general || cast.named(words[i + 2])))
      open_qualities.emplace(*bearer, words[general ? i + 2 : i]);
  }
}

std::vector<const Event*> Story::chronicle(std::size_t sentence_count) const {
  std::vector<const Event*> told;
  for (const Event& event : events) {
    if (event.sentence < sentence_count) told.push_back(&event);
  }
  std::ranges::stable_sort(told, {},
                           [](const Event* event) { return std::pair(event->day_part, event->rank); });
  return told;
}

}  // namespace lpf::text
