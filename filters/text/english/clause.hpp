// What a sentence says, with its grammar undone: passives are made active, shared subjects and the
// gaps of relative clauses and questions are filled, and each verb has a clause of its own.
//
//   "The parcel was carried upstairs by the porter and left in the hall."
//     carry: subject porter, object parcel, adverb upstairs
//     leave: object parcel, adjunct in hall
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "filters/text/english/tokens.hpp"

namespace lpf::text {

// A noun phrase. All but `text` is in lower case.
struct Phrase {
  enum class Kind : std::uint8_t { common, name, pronoun, asked };
  Kind kind = Kind::common;
  std::string head;                    // a lemma ("cloud"), the last word of a name, "it" or "who"
  std::vector<std::string> modifiers;  // the adjectives, nouns or titles before the head
  std::string text;                    // modifiers and head as written
  std::string determiner;              // "the", "a", "no", "which", "how many" or ""
  int count = 0;                       // "three apples"; 0 if no number is given
  bool plural = false;
  Gender gender = Gender::unknown;
  std::vector<Phrase> owner;  // at most one: "her" or "Tom's"
  std::vector<Phrase> of;     // at most one: a box "of chocolates"
  int position = 0;           // of the head among the parse's words; copies of one mention share it
};

// Phrases joined by "and" or "or".
using Phrases = std::vector<Phrase>;

// A prepositional phrase.
struct Adjunct {
  std::string preposition;  // "into", "out of", "north of", "than"
  Phrases objects;
  int follows = -1;  // the position of the noun phrase just before it, which it may describe
};

enum class Tense : std::uint8_t { present, past, earlier_past };

enum class Mood : std::uint8_t {
  fact,
  command,    // "Heat the water."
  possible,   // can, may, must, would
  future,     // will, is going to
  wish,       // under want, plan, try, or a purpose ("to buy milk")
  condition,  // either side of "if"
  reported,   // under say, think, believe
};

struct Clause {
  std::string verb;      // a lemma; "be" for a property
  std::string form;      // the verb as written
  int position = 0;      // of the verb among the parse's words
  std::string particle;  // "up" in "picked it up"; "on" in "the light is on"
  Phrases subject;       // empty for a command, or a passive with no "by"
  Phrases object;        // also the noun after "be"
  Phrases indirect;      // "Leo" in "gave Leo a watch"
  std::vector<Adjunct> adjuncts;
  std::vector<std::string> adjectives;  // "is hungry", "fell asleep", "left the door open"
  std::vector<std::string> adverbs;     // "home", "there", "again", and a question's "where" or "why"
  std::string time;                     // "yesterday", "this morning", "at noon"
  bool negated = false;
  bool passive = false;
  bool progressive = false;
  bool either = false;  // its phrases are joined by "or"
  Tense tense = Tense::present;
  Mood mood = Mood::fact;
  // How it hangs on the clause `parent`: "before", "because", "if", "to", "that", "relative", "ing"
  // and so on. A main clause has no parent, and "and", "but", "so" or "" here.
  std::string link;
  int parent = -1;
  bool aside = false;    // a relative clause after a comma, which may carry the story on
  bool governs = false;  // another verb is its object: "started to rain"
  std::string text;      // from the verb on, as written
};

struct Parse {
  std::vector<Token> words;         // with the tags that this parse gave them
  std::vector<Clause> clauses;      // in the order of their verbs
  std::vector<std::string> unread;  // words that found no place
  double weight = 1;                // the parses of a sentence sum to 1
};

// One line for each clause: "give(subject Ann, object key, to Bob)".
std::string describe(const Clause& clause);

}  // namespace lpf::text
