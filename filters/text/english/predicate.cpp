#include "filters/text/english/grammar.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

constexpr std::string_view particles = "up down out off on in over around along through inside outside by";
constexpr std::string_view linking_verbs =
    "be become get feel seem look stay remain turn grow fall go come appear smell sound taste stand lie sit "
    "keep";
constexpr std::string_view irregular_participles_only = "gone come fallen risen";

bool is_past(const Chunk& verb) {
  if (verb.lemma == "be") return among(verb.word, "was were");
  return verb.word != verb.lemma && !verb.word.ends_with('s') && !verb.word.ends_with("ing");
}

bool same_in_past(std::string_view verb) {
  return among(verb, "put set shut cut let hit read hurt spread split burst quit cast come run become lay");
}

}  // namespace

int ClauseBuilder::predicate(Opening opening) {
  const std::size_t first = peek().token;
  verb_group(opening);
  const int index = static_cast<int>(parse_.clauses.size());
  Clause& clause = parse_.clauses.emplace_back(opening.clause);
  surface_subjects_.push_back(clause.subject);
  while (complement(index, opening)) {
  }
  for (std::size_t i = first; i < peek().token; ++i) {
    clause.text.append(i > first && tokens_[i].tag != Tag::genitive ? " " : "").append(tokens_[i].text);
  }
  finish(clause, opening);
  return index;
}

void ClauseBuilder::verb_group(Opening& opening) {
  Clause& clause = opening.clause;
  std::vector<const Chunk*> group = opening.auxiliaries;
  while (true) {
    const bool going_to = at("going about") && at(Kind::to, 1) && !group.empty();
    const bool gets_done =
        !group.empty() && group.back()->lemma == "get" && at(Kind::verb) && is_past(peek());
    if (at("left") && group.size() > 1 && group[0]->lemma == "do") {
      take();  // "How many does she have left?"
    } else if (going_to) {
      at_ += 2;
      clause.mood = Mood::future;
      group.clear();
    } else if ((group.empty() || group.back()->kind == Kind::auxiliary || gets_done) && at_verb()) {
      while (modifier(clause)) {
      }
      if (!at("going") || !at(Kind::to, 1) || group.empty()) group.push_back(&take());
    } else {
      break;
    }
  }
  if (group.empty()) {
    faults_ += 2;
    return;
  }
  const Chunk& verb = *group.back();
  clause.verb = verb.lemma;
  clause.form = verb.word;
  clause.position = static_cast<int>(verb.token);
  if (is_past(*group[0]) && clause.tense == Tense::present) clause.tense = Tense::past;
  for (std::size_t i = 0; i + 1 < group.size(); ++i) {
    const Chunk& helper = *group[i];
    const Chunk& next = *group[i + 1];
    const bool participle = is_past(next) || same_in_past(next.word) || next.word == "been";
    if (helper.lemma == "have") {
      clause.tense = helper.word == "has" || helper.word == "have" ? Tense::past : Tense::earlier_past;
      if (!participle) faults_ += 1.5;
    } else if (helper.lemma == "be" || helper.lemma == "get") {
      const bool going_on = next.word.ends_with("ing") && next.word != next.lemma;
      (going_on ? clause.progressive : clause.passive) = !among(next.word, irregular_participles_only);
      if (!going_on && !participle) faults_ += 1.5;
    } else {
      if (helper.lemma != "do")
        clause.mood = among(helper.word, "will shall") ? Mood::future : Mood::possible;
      if (next.word != next.lemma && next.word != "lay") faults_ += 1.5;
    }
  }
  if (verb.kind == Kind::auxiliary && !among(verb.lemma, "be have do")) faults_ += 1;
  if (group.size() == 1 && verb.kind == Kind::auxiliary && verb.lemma != "be" && !opening.auxiliaries.empty())
    faults_ += 2;
  if (group.size() > 1 || verb.kind != Kind::verb || !opening.finite || clause.mood != Mood::fact) return;
  if (clause.subject.empty()) {
    clause.mood = verb.word == verb.lemma ? Mood::command : Mood::fact;
    faults_ += clause.mood == Mood::command ? 0.3 : 1;
  } else if (clause.subject.size() == 1 && !among(clause.subject[0].head, "i you who which")) {
    const bool plural = clause.subject[0].plural;
    const bool bare = verb.word == verb.lemma;
    if (bare && !plural && same_in_past(verb.word)) clause.tense = Tense::past;
    if (bare ? !plural && !same_in_past(verb.word) : plural && verb.word.ends_with('s')) faults_ += 0.8;
  }
}

// Reads an adverb, a time or a negation.
bool ClauseBuilder::modifier(Clause& clause) {
  if (at(Kind::negation)) {
    clause.negated = true;
    clause.adverbs.push_back(take().word);
  } else if (at(Kind::time)) {
    clause.time = take().word;
  } else if (at(Kind::adverb)) {
    const std::string& word = take().word;
    if (among(word, "away back apart") && clause.particle.empty() && !clause.verb.empty()) {
      clause.particle = word;
    } else {
      (among(word, "asleep awake ajar") ? clause.adjectives : clause.adverbs).push_back(word);
    }
  } else {
    return false;
  }
  return true;
}

const Phrase* ClauseBuilder::phrase_before() const {
  const std::size_t back = at_ > 1 && chunks_[at_ - 1].kind == Kind::comma ? 2 : 1;
  return at_ >= back && chunks_[at_ - back].kind == Kind::phrase ? &chunks_[at_ - back].phrase : nullptr;
}

// Reads one more piece of a predicate; false at its end.
bool ClauseBuilder::complement(int index, Opening& opening) {
  Clause& clause = parse_.clauses[index];
  if ((at("then") && (at_verb() || at_clause(1))) || (at("there") && at_clause())) return false;
  if (modifier(clause)) return true;
  switch (peek().kind) {
    case Kind::phrase:
      return noun_complement(index, opening);
    case Kind::adjective:
      if (clause.object.empty() && !opening.gap && !clause.passive && !among(clause.verb, linking_verbs))
        faults_ += 0.4;
      clause.adjectives.push_back(take().word);
      return true;
    case Kind::preposition:
      preposition(index, opening);
      return true;
    case Kind::subordinator:
      if (at(Kind::phrase, 1) && !at_clause(1)) {
        preposition(index, opening);
      } else if (at(Kind::end, 1) || at(Kind::comma, 1) || at(Kind::conjunction, 1) ||
                 at(Kind::adjective, 1)) {
        clause.adverbs.push_back(take().word);
      } else {
        subordinate(index, opening.nested);
      }
      return true;
    case Kind::question:
      if (const bool reports = at("that where") && at_clause(1) && among(clause.verb, "tell ask");
          phrase_before() != nullptr && at("who whom which that where whose") && !reports) {
        relative(*phrase_before(), index, opening.nested);
      } else if (at(Kind::end, 1) || (at(Kind::phrase, 1) && at("that") && !at_clause(1))) {
        take();
      } else {
        subordinate(index, opening.nested);
      }
      return true;
    case Kind::to:
    case Kind::verb:
    case Kind::auxiliary:
      return verbal_complement(index, opening);
    case Kind::comma:
    case Kind::conjunction:
      return continuation(index, opening);
    default:
      return false;
  }
}

bool ClauseBuilder::noun_complement(int index, const Opening& opening) {
  Clause& clause = parse_.clauses[index];
  const Phrase* before = phrase_before();
  const Phrase& next = peek().phrase;
  const bool subject_next = at_clause() && (at_verb(1) || takes_clause(clause.verb));
  if (subject_next && takes_clause(clause.verb) &&
      (before == nullptr || among(clause.verb, "tell promise"))) {
    this->clause({.clause = {.link = "that", .parent = index}, .nested = opening.nested});
    return true;
  }
  if (subject_next && (before != nullptr || among(next.head, "i he she we they"))) {
    // With no comma after an opening clause, this is the main clause's subject.
    if (opening.nested || before == nullptr || before->kind != Phrase::Kind::common) return false;
    faults_ += 0.3;
    relative(*before, index, false);
    return true;
  }
  if (subject_next && opening.nested && clause.link != "relative" && next.kind == Phrase::Kind::name)
    return false;
  if (before != nullptr && next.kind == Phrase::Kind::name && before->kind == Phrase::Kind::common) {
    // "her brother Tom"
    parse_.clauses.push_back(
        {.verb = "be", .subject = {take().phrase}, .object = {*before}, .link = "relative", .parent = index});
    surface_subjects_.push_back({*before});
    return true;
  }
  if (next.head == "home" && next.determiner.empty() && next.owner.empty() && clause.verb != "leave") {
    clause.adverbs.push_back(take().word);
    return true;
  }
  if (!clause.object.empty()) {
    // Two bare nouns in a row are more often one compound than two objects.
    const bool bare = next.determiner.empty() && next.owner.empty() && next.count == 0;
    if (!clause.indirect.empty() || !clause.adjuncts.empty() || clause.verb == "be") faults_ += 1;
    if (clause.object[0].kind == Phrase::Kind::common && bare) faults_ += 0.6;
    if (clause.object[0].head == "her" && bare) faults_ += 0.6;
    const Phrase& first = clause.object[0];
    if (first.kind == Phrase::Kind::common && !first.plural && first.determiner.empty() &&
        first.owner.empty())
      faults_ += 0.6;
    clause.indirect = std::move(clause.object);
  } else if (before != nullptr && !clause.subject.empty() &&
             before->position != clause.subject.back().position) {
    faults_ += 1;
  }
  clause.object = phrases(clause, false);
  return true;
}

void ClauseBuilder::preposition(int index, Opening& opening) {
  Clause& clause = parse_.clauses[index];
  const Phrase* before = phrase_before();
  Adjunct adjunct{.preposition = take().word, .follows = before != nullptr ? before->position : -1};
  const std::string& word = adjunct.preposition;
  if (at("either")) take();
  // "went outside to play"
  if (word == "to" && at(Kind::phrase) && tokens_[peek().token].can_be(Pos::verb) &&
      peek().word == peek().phrase.head && !is_destination(peek().word) &&
      among(clause.verb, "go come run walk sit stop stay start begin want try leave")) {
    faults_ += 0.6;
  }
  // "picked up the ball", "turned on the light"; but "sat on the bench", "ran up the hill".
  const bool phrasal =
      clause.object.empty() && clause.particle.empty() && !clause.passive && !opening.gap &&
      (among(word, "up down out")
           ? !among(clause.verb, "go walk run climb come hurry travel flow move be fall")
           : among(word, "on off in over") && among(clause.verb,
                                                    "turn switch put take shut flip flick try "
                                                    "hand drop bring plug knock give pull"));
  if (at(Kind::phrase) && !phrasal && !among(peek().phrase.head, "i he she we they")) {
    adjunct.objects = phrases(clause, false);
    clause.adjuncts.push_back(std::move(adjunct));
  } else if (at("which") && before != nullptr) {
    take();
    adjunct.objects = {*before};
    this->clause(
        {.clause = {.adjuncts = {adjunct}, .link = "relative", .parent = index}, .nested = opening.nested});
  } else if (at_participle()) {
    dependent(index, word, surface_subjects_[index], opening.nested);
  } else if (opening.gap && !at(Kind::phrase) && (!among(word, "up down out off") || clause.verb == "be") &&
             (!clause.object.empty() || !among(word, "on in") || !phrasal) &&
             !(among(word, "on in") && among(clause.verb, "turn switch put") && clause.object.empty())) {
    adjunct.objects = {*std::exchange(opening.gap, std::nullopt)};
    clause.adjuncts.push_back(std::move(adjunct));
  } else if (among(word, particles)) {
    if (clause.particle.empty() || clause.particle == "back") clause.particle = word;
  } else if (!at(Kind::adverb) && !at(Kind::preposition) && !at(Kind::time) &&
             !(question_ && word == "from")) {
    faults_ += 1;
  }
}

bool ClauseBuilder::verbal_complement(int index, const Opening& opening) {
  const Clause& clause = parse_.clauses[index];
  const Phrase* before = phrase_before();
  const bool object_acts =
      !clause.object.empty() && among(clause.verb,
                                      "ask tell want order cause allow force help let make "
                                      "see watch hear find leave get remind invite keep");
  const Phrases& doer = object_acts ? clause.object : surface_subjects_[index];
  if (at(Kind::to)) {
    dependent(index, take().word, doer, opening.nested);
  } else if (at_participle()) {
    const bool of_noun = before != nullptr && (object_acts || clause.verb == "be");
    dependent(index, "ing", of_noun && !object_acts ? Phrases{*before} : doer, opening.nested);
  } else if (at(Kind::verb) && peek().word == peek().lemma &&
             among(clause.verb, "help let make see watch hear")) {
    dependent(index, "to", doer, opening.nested);
  } else if (at(Kind::verb) && before != nullptr && !opening.nested && is_past(peek())) {
    faults_ += 0.4;
    dependent(index, "relative", {*before}, false);
  } else {
    return false;
  }
  return true;
}

// After a comma or a conjunction, whatever still belongs to this predicate.
bool ClauseBuilder::continuation(int index, const Opening& opening) {
  Clause& clause = parse_.clauses[index];
  std::size_t ahead = at(Kind::comma) && at(Kind::conjunction, 1) ? 2 : 1;
  const bool joined = at(Kind::conjunction, ahead - 1) || (at("then", 1) && at(Kind::preposition, 2));
  if (!joined && at(Kind::negation, 1) && at(Kind::phrase, 2)) {
    at_ += 3;  // "took the cup, not the plate"
    return true;
  }
  if (!joined) {
    const bool more =
        at("who which where whose", 1) ||
        (!opening.nested && (at(Kind::preposition, 1) || at(Kind::subordinator, 1) || at("when", 1) ||
                             at(Kind::adjective, 1) || at(Kind::end, past_adverbs(1))));
    if (more) take();
    if (more || opening.nested || !at_participle(1)) return more;
    take();
    dependent(index, "ing", surface_subjects_[index], false);
    return true;
  }
  if (at("or", ahead - 1)) clause.either = true;
  if (at(Kind::adjective, ahead) && !clause.adjectives.empty()) {
    at_ += ahead;
    return true;
  }
  const bool denied = at(Kind::negation, ahead);
  ahead = past_adverbs(ahead);
  // "put the milk in the fridge and the bread on the table"; "went to the bank and then to the shop"
  const bool new_object = at(Kind::phrase, ahead) && !at_clause(ahead) && !clause.object.empty();
  const bool new_adjunct = at(Kind::preposition, ahead) && at(Kind::phrase, ahead + 1) &&
                           !at_clause(ahead + 2) &&
                           (!at(Kind::comma, ahead + 2) || at("and then", ahead + 3)) &&
                           !at_verb(ahead + 2) && !clause.adjuncts.empty();
  if (!new_object && !new_adjunct) return false;
  at_ += ahead;
  if (new_adjunct && clause.either) return true;
  Opening again{.clause = opening.clause, .nested = opening.nested};
  again.clause.negated = again.clause.negated || denied;
  if (new_adjunct) again.clause.object = clause.object;
  const int twin = static_cast<int>(parse_.clauses.size());
  parse_.clauses.push_back(again.clause);
  surface_subjects_.push_back(surface_subjects_[index]);
  while (complement(twin, again)) {
  }
  finish(parse_.clauses[twin], again);
  return false;
}

// "A, B and C". After a verb, a phrase that starts a clause of its own is left alone.
Phrases ClauseBuilder::phrases(Clause& clause, bool before_verb) {
  Phrases list = {take().phrase};
  const bool of_preposition = at_ > 1 && chunks_[at_ - 2].kind == Kind::preposition;
  std::size_t ahead = 0;
  while (at(Kind::comma, ahead) && at(Kind::phrase, ahead + 1)) ahead += 2;
  if (ahead > 0 && at(Kind::comma, ahead)) ++ahead;
  if (!at("and or nor as_well_as", ahead) || !at(Kind::phrase, ahead + 1)) return list;
  if (!before_verb) {
    const bool gapped = of_preposition && !clause.object.empty() && at(Kind::preposition, ahead + 2);
    const bool second_gift = !clause.indirect.empty() && at(Kind::phrase, ahead + 2);
    if (at_clause(ahead + 1) || gapped || second_gift) return list;
  }
  clause.either = clause.either || at("or", ahead);
  for (const std::size_t end = at_ + ahead + 2; at_ < end;) {
    if (const Chunk& next = take(); next.kind == Kind::phrase) list.push_back(next.phrase);
  }
  if (at("and or") && at(Kind::phrase, 1) && (before_verb || !at_clause(1))) {
    take();
    for (Phrase& more : phrases(clause, before_verb)) list.push_back(std::move(more));
  }
  return list;
}

void ClauseBuilder::finish(Clause& clause, const Opening& opening) {
  if (opening.gap) {
    if (!clause.object.empty() && opening.gap->kind == Phrase::Kind::asked) clause.indirect = clause.object;
    if (!clause.object.empty()) faults_ += 0.4;
    if (clause.object.empty() || !clause.indirect.empty()) clause.object = {*opening.gap};
  }
  if (clause.verb == "be") {
    // "There is a cup on the table", "On the table is a cup"
    if (clause.subject.empty()) std::swap(clause.subject, clause.object);
    if (clause.object.empty() && clause.adjuncts.empty() && clause.adjectives.empty() &&
        clause.adverbs.empty() && clause.particle.empty()) {
      faults_ += 1;
    }
    if (clause.object.size() == 1 && clause.object[0].kind == Phrase::Kind::common &&
        !clause.object[0].plural && clause.object[0].determiner.empty() && clause.object[0].owner.empty()) {
      faults_ += 0.5;  // a bare noun after "is" is nearly always an adjective
    }
  }
  if (clause.verb == "do" &&
      (!clause.indirect.empty() || !clause.adjectives.empty() || (question_ && opening.auxiliaries.empty())))
    faults_ += 1;
  if (!clause.passive) return;
  if (!clause.object.empty()) faults_ += 0.3;
  (clause.object.empty() ? clause.object : clause.indirect) = std::exchange(clause.subject, {});
  const auto by = std::ranges::find(clause.adjuncts, "by", &Adjunct::preposition);
  if (by == clause.adjuncts.end()) return;
  clause.subject = by->objects;
  clause.adjuncts.erase(by);
}

}  // namespace lpf::text
