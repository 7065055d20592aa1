#include "filters/text/english/grammar.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

// What follows these is so, where what follows the reporting verbs need not be.
constexpr std::string_view knowing =
    "know realize realise notice see find discover remember forget learn hear";
constexpr std::string_view reporting =
    "say tell think believe claim suppose assume guess suspect promise dream imagine fear hope wish wonder "
    "ask "
    "expect insist pretend decide";

// Whether "VERB to do" and "VERB doing" mean that it was done.
constexpr std::string_view achieving =
    "manage begin start continue help cause force make let allow see watch hear "
    "happen remember finish keep get use";
constexpr std::string_view failing = "forget fail refuse neglect decline avoid";
constexpr std::string_view musing = "think consider imagine dream plan suggest talk try feel";

bool has_nobody(const Phrases& phrases) {
  return std::ranges::any_of(phrases, [](const Phrase& phrase) {
    return phrase.determiner == "no" || among(phrase.head, "nobody no_one nothing");
  });
}

// Whether "PARENT to do" says that it was done.
bool was_done(const Clause& clause, const Clause& parent) {
  if (among(parent.verb, achieving)) return true;
  if (parent.tense == Tense::present) return false;
  const bool routine = among(clause.verb, "sleep shower bathe lie sit") ||
                       (!clause.object.empty() && among(clause.object[0].head, "shower bath nap"));
  return (parent.verb == "have" && parent.object.empty()) || contains(parent.adjectives, "able") ||
         (parent.verb == "go" && routine);
}

bool has_trouble(const Clause& clause) {
  return !clause.object.empty() && among(clause.object[0].head, "trouble difficulty problem");
}

bool is_weather(const Clause& clause) {
  const auto ambient = [](const std::string& word) {
    return among(word, "dark late early sunny rainy windy cloudy foggy raining");
  };
  return among(clause.verb, "rain snow hail drizzle") || std::ranges::any_of(clause.adjectives, ambient) ||
         (clause.verb == "be" &&
          (contains(clause.adverbs, "late") || (clause.particle == "outside" && !clause.adjectives.empty())));
}

// The "it" of "it started to rain" is nothing.
void drop_empty_subject(Clause& clause) {
  if (clause.subject.size() == 1 && clause.subject[0].head == "it") clause.subject.clear();
}

// "Ann left, but Bob didn't."
void fill_ellipsis(Clause& clause, const Clause& before) {
  if (clause.verb != "do" || !clause.object.empty() || !clause.adjuncts.empty() || clause.passive ||
      clause.subject.empty())
    return;
  clause.verb = before.verb;
  clause.particle = before.particle;
  clause.object = before.object;
  clause.adjuncts = before.adjuncts;
  clause.adjectives = before.adjectives;
}

// In "put the book that she was reading on the shelf", the shelf is where the book was put.
void reattach(Clause& relative, Clause& parent) {
  const bool needs_goal =
      among(parent.verb, "put place set lay leave hang give hand pass bring carry take return drop");
  if (!needs_goal || !parent.adjuncts.empty() || !parent.indirect.empty() || parent.object.empty() ||
      relative.adjuncts.empty())
    return;
  const std::string& word = relative.adjuncts.back().preposition;
  const bool transports = among(parent.verb, "give hand pass bring carry take return");
  if (relative.aside || (transports ? word != "to" : !among(word, "in into on onto under inside"))) return;
  parent.adjuncts.push_back(relative.adjuncts.back());
  relative.adjuncts.pop_back();
}

void inherit(Clause& clause, const Clause& parent) {
  const bool governed = among(clause.link, "to ing that about of");
  if (clause.tense == Tense::present && (governed || clause.form.ends_with("ing")))
    clause.tense = parent.tense;
  if (among(clause.link, "without instead_of rather_than")) clause.negated = true;
  if (clause.mood != Mood::fact) return;
  const bool purpose = among(clause.link, "so_that for whether");
  const bool independent =
      among(clause.link, "relative because since") || (!governed && clause.tense != Tense::present);
  if (parent.mood != Mood::fact && parent.mood != Mood::command && !independent) {
    clause.mood = parent.mood;
  } else if (among(clause.link, "that where what why how who") && !among(parent.verb, knowing) &&
             (among(parent.verb, reporting) || (clause.link == "that" && parent.verb != "be"))) {
    clause.mood = Mood::reported;
  } else if (governed && clause.link != "that" && among(parent.verb, failing)) {
    clause.negated = !parent.negated;
  } else if (clause.link == "to"
                 ? !was_done(clause, parent)
                 : purpose || (governed && (among(parent.verb, musing) || has_trouble(parent)))) {
    clause.mood = Mood::wish;
  } else if (clause.link == "to") {
    clause.negated = clause.negated != parent.negated;
  }
}

}  // namespace

bool takes_clause(std::string_view verb) {
  return among(verb, knowing) || among(verb, reporting);
}

void spread_moods(std::vector<Clause>& clauses) {
  for (Clause& clause : clauses) {
    clause.parent = std::max(clause.parent, -1);
    if (has_nobody(clause.subject) || has_nobody(clause.object)) clause.negated = true;
    if (contains(clause.adverbs, "almost") || contains(clause.adverbs, "nearly")) {
      clause.negated = clause.negated || clause.verb != "be";
    }
    if (clause.time.starts_with("tomorrow") && clause.mood == Mood::fact) clause.mood = Mood::future;
  }
  for (Clause& clause : clauses) {
    if (is_weather(clause)) drop_empty_subject(clause);
    if (clause.parent < 0 && &clause != clauses.data()) fill_ellipsis(clause, *std::prev(&clause));
    if (clause.parent < 0) continue;
    Clause& parent = clauses[clause.parent];
    if (clause.link == "relative" && clause.position > parent.position) reattach(clause, parent);
    if (!among(clause.link, "to ing that") || !parent.object.empty() || !parent.adjuncts.empty()) continue;
    parent.governs = true;
    if (is_weather(clause)) drop_empty_subject(parent);
  }
  for (Clause& clause : clauses) {
    const bool conditional = among(clause.link, "if unless in_case");
    if (conditional) clause.mood = Mood::condition;
    if (conditional && clause.parent >= 0 && clauses[clause.parent].tense == Tense::present) {
      clauses[clause.parent].mood = Mood::condition;
    }
  }
  for (Clause& clause : clauses) {
    if (clause.parent >= 0) inherit(clause, clauses[clause.parent]);
  }
}

}  // namespace lpf::text
