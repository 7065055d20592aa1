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
    "happen remember finish keep get stop";
constexpr std::string_view failing = "forget fail refuse neglect decline avoid";
constexpr std::string_view musing = "think consider imagine dream plan suggest talk try feel";

bool has_nobody(const Phrases& phrases) {
  return std::ranges::any_of(phrases, [](const Phrase& phrase) {
    return phrase.determiner == "no" || among(phrase.head, "nobody no_one nothing");
  });
}

void inherit(Clause& clause, const Clause& parent) {
  const bool governed = among(clause.link, "to ing that about of");
  if (clause.tense == Tense::present && (governed || clause.form.ends_with("ing")))
    clause.tense = parent.tense;
  if (among(clause.link, "without instead_of rather_than")) clause.negated = true;
  if (clause.mood != Mood::fact) return;
  if (parent.mood != Mood::fact && parent.mood != Mood::command &&
      !among(clause.link, "relative because since")) {
    clause.mood = parent.mood;
  } else if (among(clause.link, "so_that for whether")) {
    clause.mood = Mood::wish;
  } else if (among(clause.link, "that where what why how who") && !among(parent.verb, knowing) &&
             parent.verb != "be") {
    clause.mood = Mood::reported;
  } else if (governed && clause.link != "that" && among(parent.verb, failing)) {
    clause.negated = !parent.negated;
  } else if (clause.link == "to" ? !among(parent.verb, achieving) : governed && among(parent.verb, musing)) {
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
