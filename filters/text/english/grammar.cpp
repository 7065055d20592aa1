#include "filters/text/english/grammar.hpp"

#include "filters/text/english/words.hpp"

namespace lpf::text {

ClauseBuilder::ClauseBuilder(std::span<const Token> tokens, Chunks chunks, bool question)
    : tokens_(tokens), chunks_(std::move(chunks.chunks)), question_(question), faults_(chunks.faults) {
  // Clauses are filled in through references while others are added; no chunk starts more than one.
  parse_.clauses.reserve(2 * chunks_.size());
}

const Chunk& ClauseBuilder::peek(std::size_t ahead) const {
  return chunks_[std::min(at_ + ahead, chunks_.size() - 1)];
}

bool ClauseBuilder::at(std::string_view words, std::size_t ahead) const {
  return !at(Kind::phrase, ahead) && among(peek(ahead).word, words);
}

std::size_t ClauseBuilder::past_adverbs(std::size_t ahead) const {
  while (at(Kind::adverb, ahead) || at(Kind::negation, ahead) || at(Kind::time, ahead)) ++ahead;
  return ahead;
}

bool ClauseBuilder::at_verb(std::size_t ahead) const {
  ahead = past_adverbs(ahead);
  return at(Kind::verb, ahead) || at(Kind::auxiliary, ahead);
}

bool ClauseBuilder::at_participle(std::size_t ahead) const {
  const Chunk& verb = peek(past_adverbs(ahead));
  return at_verb(ahead) && verb.word.ends_with("ing") && verb.word != verb.lemma;
}

// Whether a subject and its verb lie ahead.
bool ClauseBuilder::at_clause(std::size_t ahead) const {
  if (at("there", ahead) && at(Kind::auxiliary, ahead + 1)) return true;
  if (!at(Kind::phrase, ahead)) return false;
  if (among(peek(ahead).phrase.head, "i he she we they")) return true;
  ++ahead;
  while ((at(Kind::preposition, ahead) || at("and", ahead)) && at(Kind::phrase, ahead + 1)) {
    if (among(peek(ahead + 1).phrase.head, "i he she it we they")) return false;
    ahead += 2;
  }
  return at_verb(ahead) && !at_participle(ahead);
}

Parse ClauseBuilder::build() {
  std::string link;
  while (!at(Kind::end)) {
    if (at(Kind::comma) || at(Kind::conjunction)) {
      if (take().kind == Kind::conjunction) link = chunks_[at_ - 1].word;
      continue;
    }
    const std::size_t start = at_;
    // A clause that follows another with nothing between them.
    if (at_ > 0 && chunks_[at_ - 1].kind != Kind::comma && link.empty() && !at("then")) faults_ += 1;
    const std::size_t known = parse_.clauses.size();
    if (clause({.clause = {.link = std::exchange(link, "")}}) >= 0) continue;
    faults_ += 2;
    if (parse_.clauses.size() > known && at(Kind::end)) continue;
    if (at_ == start) ++at_;
    for (std::size_t i = chunks_[start].token; i < peek().token; ++i)
      parse_.unread.push_back(tokens_[i].text);
  }
  spread_moods(parse_.clauses);
  return std::move(parse_);
}

// Returns the index of the clause, or -1 if it has no verb.
int ClauseBuilder::clause(Opening opening) {
  const int first = static_cast<int>(parse_.clauses.size());
  front(opening);
  if (question_ && first == 0 && opening.clause.link.empty()) invert(opening);
  subject(opening);
  if (!at_verb() && opening.auxiliaries.empty()) return -1;
  const int index = predicates(opening);
  adopt(first, index);
  return index;
}

// Clauses read before their parent's verb learn its index here.
void ClauseBuilder::adopt(int first, int parent) {
  for (int i = first; i < parent; ++i) {
    Clause& child = parse_.clauses[i];
    if (child.parent != -2) continue;
    child.parent = parent;
    if (surface_subjects_[i].empty())
      (child.passive ? child.object : child.subject) = surface_subjects_[parent];
  }
}

void ClauseBuilder::front(Opening& opening) {
  Clause& clause = opening.clause;
  while (true) {
    if (at("there") && at(Kind::auxiliary, 1)) return;
    if (at(Kind::comma) || (at(Kind::preposition) && at(Kind::comma, 1))) {
      take();
    } else if (at(Kind::phrase, 1) && (at(Kind::preposition) || (at(Kind::subordinator) && !at_clause(1)))) {
      clause.adjuncts.push_back({take().word});
      clause.adjuncts.back().objects = {take().phrase};
    } else if (at(Kind::subordinator) && at(Kind::comma, 2) && !at_verb(1)) {
      at_ += 2;  // "Once inside, ..."
    } else if (at(Kind::subordinator) || (at("when") && !(question_ && at(Kind::auxiliary, 1)))) {
      subordinate(-2, true);
    } else if (at(Kind::to) || (at(Kind::preposition) && at_participle(1))) {
      dependent(-2, take().word, {}, true);
    } else if (at_participle() && at(Kind::verb)) {
      dependent(-2, "ing", {}, true);
    } else if (at(Kind::adjective) && at(", and", 1)) {
      // "Tired and hungry, she sat down."
      parse_.clauses.push_back({.verb = "be", .adjectives = {take().word}, .link = "as", .parent = -2});
      surface_subjects_.emplace_back();
      take();
    } else if ((at(Kind::negation) && !at("neither")) || !modifier(clause)) {
      return;
    }
  }
}

// Puts a question back in the order of a statement.
void ClauseBuilder::invert(Opening& opening) {
  if (at(Kind::question)) {
    opening.clause.adverbs.push_back(take().word);
    if (at(Kind::adjective) || at(Kind::adverb)) opening.clause.adjectives.push_back(take().word);
  } else if (at(Kind::phrase) && peek().phrase.kind == Phrase::Kind::asked) {
    const bool inverted = at(Kind::auxiliary, 1) && at(Kind::phrase, past_adverbs(2)) &&
                          (peek(1).lemma == "be" || at_verb(past_adverbs(2) + 1) || at("and", 3));
    if (!inverted) return;
    opening.gap = take().phrase;
  }
  if (!at(Kind::auxiliary)) {
    faults_ += 1;
    return;
  }
  opening.auxiliaries.push_back(&take());
  while (at(Kind::negation) || at(Kind::adverb)) modifier(opening.clause);
}

void ClauseBuilder::subject(Opening& opening) {
  Clause& clause = opening.clause;
  if (at("there")) take();
  if (!at(Kind::phrase)) return;
  clause.subject = phrases(clause, true);
  const Phrase head = clause.subject.back();
  if (among(head.head, "him them me us")) faults_ += 1;
  // After a comma, a lone word that can be a verb is seldom a new subject.
  const Token& word = tokens_[head.position];
  const bool lone =
      head.kind == Phrase::Kind::common && head.position > 0 && tokens_[head.position - 1].tag == Tag::comma;
  if (lone && word.can_be(Pos::verb) && !head.plural && !parse_.clauses.empty()) faults_ += 0.4;
  // After an inverted "is", what follows the subject is the predicate.
  if (!opening.auxiliaries.empty() && opening.auxiliaries[0]->lemma == "be") return;
  // "The cake baked by Ann is on the table": a participle, with the main verb still to come.
  const auto reduced = [&] {
    const bool participle = peek().word != peek().lemma && !peek().word.ends_with('s');
    if (question_ || opening.nested || head.kind != Phrase::Kind::common) return false;
    if (!participle || takes_clause(peek().lemma) || at(Kind::phrase, 1)) return false;
    for (std::size_t i = past_adverbs(0) + 1; !at(Kind::end, i); ++i) {
      if (at(Kind::verb, i) || at(Kind::auxiliary, i)) return !at_participle(i) && !at_clause(i - 1);
      if (!at(Kind::phrase, i) && !at(Kind::preposition, i) && !at(Kind::adverb, i)) return false;
    }
    return false;
  };
  while (true) {
    const std::size_t comma = at(Kind::comma) ? 1 : 0;
    if (at(Kind::preposition, comma) && at(Kind::phrase, comma + 1)) {
      at_ += comma;
      Adjunct adjunct{.preposition = take().word, .follows = head.position};
      adjunct.objects = {take().phrase};
      Clause where{.verb = "be", .subject = {head}, .adjuncts = {adjunct}, .link = "relative", .parent = -2};
      if (adjunct.preposition.ends_with("with")) {
        clause.adjuncts.push_back(adjunct);
      } else {
        parse_.clauses.push_back(std::move(where));
        surface_subjects_.push_back({head});
      }
    } else if (at("who whom which that where whose", comma)) {
      at_ += comma;
      relative(head, -2, true);
    } else if (comma == 1 && at(Kind::phrase, 1) && at(Kind::comma, 2)) {
      parse_.clauses.push_back(
          {.verb = "be", .subject = {head}, .object = {peek(1).phrase}, .link = "relative", .parent = -2});
      surface_subjects_.push_back({head});
      at_ += 2;
    } else if (comma == 0 && at(Kind::phrase) && at_verb(1) && head.kind == Phrase::Kind::common) {
      if (peek().phrase.kind == Phrase::Kind::name && !head.owner.empty()) {
        // "her brother Tom"
        parse_.clauses.push_back(
            {.verb = "be", .subject = {peek().phrase}, .object = {head}, .link = "relative", .parent = -2});
        clause.subject.back() = take().phrase;
        surface_subjects_.push_back({head});
      } else {
        faults_ += 0.4;
        relative(head, -2, true);
      }
    } else if (opening.auxiliaries.empty() && at(Kind::verb, comma) && (at_participle(comma) || reduced())) {
      at_ += comma;
      faults_ += 0.3;
      dependent(-2, "relative", {head}, true);
    } else {
      at_ += comma;
      return;
    }
  }
}

// One predicate and those joined to it, which share its subject.
int ClauseBuilder::predicates(const Opening& opening) {
  const int first = predicate(opening);
  for (int last = first;;) {
    std::size_t ahead = 0;
    std::string link;
    for (; at(Kind::comma, ahead) || at(Kind::conjunction, ahead); ++ahead) {
      if (at(Kind::conjunction, ahead)) link = peek(ahead).word;
    }
    if ((ahead == 0 && !at("then")) || !at_verb(ahead) || at_clause(ahead)) return first;
    if (opening.nested && link.empty()) return first;
    if (!opening.finite && at_participle(ahead) != parse_.clauses[first].form.ends_with("ing")) return first;
    const Chunk& verb = peek(past_adverbs(ahead));
    const Clause& before = parse_.clauses[last];
    const bool bare = verb.word == verb.lemma && verb.kind == Kind::verb;
    if (opening.clause.link == "to" && (!bare || link == "but")) return first;
    at_ += ahead;
    Opening next{.clause = {.subject = surface_subjects_[first], .parent = opening.clause.parent},
                 .finite = opening.finite,
                 .nested = opening.nested};
    next.clause.link = opening.clause.parent == -1 ? link : opening.clause.link;
    if (bare && link != "but") next.clause.mood = before.mood;
    if (bare && among(link, "or nor")) next.clause.negated = before.negated;
    if (before.tense == Tense::earlier_past && verb.kind == Kind::verb) next.clause.tense = before.tense;
    // "was washed and put away": the second verb is passive too, unless it has an object.
    next.clause.passive = before.passive && verb.kind == Kind::verb && !verb.word.ends_with('s') &&
                          !at(Kind::phrase, past_adverbs(0) + 1) && !among(verb.lemma, "go come fall run");
    const bool present_after_past =
        before.tense != Tense::present && verb.word.ends_with('s') && !bare && verb.kind == Kind::verb;
    if (present_after_past || question_) faults_ += 1;
    next.clause.aside = opening.clause.aside;
    const int previous = std::exchange(last, predicate(std::move(next)));
    // "was washed and dried by Ann"
    if (Clause& earlier = parse_.clauses[previous];
        earlier.passive && earlier.subject.empty() && parse_.clauses[last].passive) {
      earlier.subject = parse_.clauses[last].subject;
    }
  }
}

void ClauseBuilder::subordinate(int parent, bool nested) {
  const std::string link = take().word;
  if (at_verb() && !at("there"))
    return dependent(parent, link, parent >= 0 ? surface_subjects_[parent] : Phrases(), nested);
  if (clause({.clause = {.link = link, .parent = parent}, .nested = nested}) < 0) faults_ += 1.5;
}

void ClauseBuilder::relative(const Phrase& antecedent, int parent, bool nested) {
  Opening opening{.clause = {.link = "relative", .parent = parent}, .nested = nested};
  opening.clause.aside = chunks_[at_ - 1].kind == Kind::comma;
  const std::string word = at(Kind::question) ? take().word : "";
  if (word == "where") {
    opening.clause.adjuncts.push_back({"at", {antecedent}});
  } else if (at_verb()) {
    opening.clause.subject = {antecedent};
  } else if (word != "whose") {
    opening.gap = antecedent;
  }
  if (clause(std::move(opening)) < 0) faults_ += 1.5;
}

// A clause with no subject or tense of its own: "to buy milk", "carrying a box".
void ClauseBuilder::dependent(int parent, const std::string& link, Phrases subject, bool nested) {
  Opening opening{.clause = {.subject = std::move(subject), .link = link, .parent = parent},
                  .finite = false,
                  .nested = nested};
  const Chunk& verb = peek(past_adverbs(0));
  opening.clause.passive =
      link != "to" && verb.kind == Kind::verb && !at_participle() && verb.word != verb.lemma;
  predicates(opening);
}

}  // namespace lpf::text
