// A process after parsing: what part each word plays, and where each entity is mentioned.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "filters/text/english/parser.hpp"
#include "filters/text/process/process.hpp"

namespace lpf::text {

struct Role {
  std::size_t verb = 0;  // its position in the sentence
  std::string name;      // "subject", "alone" (the subject of a verb with no object), "object", "into"
};

struct Word {
  Token token;
  std::string lemma;                 // as the part of speech that it has here
  std::vector<std::string> classes;  // of a verb or noun: itself, its hypernyms and their topics
  std::vector<Role> roles;           // of the phrase that it heads
  std::string preposition = "none";  // before that phrase
  int follows = -1;                  // the head of the noun phrase just before the preposition

  [[nodiscard]] bool is_noun() const { return token.tag == Tag::noun || token.tag == Tag::name; }
};

using Words = std::vector<Word>;

// How a mention was recognised, surest first.
enum class Match : std::uint8_t { name, head, part, stem, pronoun, implied };

struct Mention {
  Match match = Match::name;
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t head = 0;  // all three are the verb's position if the mention is only implied

  auto operator<=>(const Mention&) const = default;
  [[nodiscard]] bool covers(std::size_t word) const {
    return match != Match::implied && first <= word && word <= last;
  }
};

struct Participant {
  std::string head;                            // the noun of its first name
  std::vector<std::string> classes;            // of that noun
  std::vector<std::vector<Mention>> mentions;  // in each sentence
  std::vector<std::size_t> named_in;           // the sentences with its surest kinds of mention
};

struct Reading {
  std::vector<Words> sentences;
  std::vector<Participant> participants;    // one for each entity
  std::vector<std::size_t> not_understood;  // the sentences in which no clause was found

  [[nodiscard]] std::vector<Role> roles(std::size_t sentence, const Mention& mention) const;
};

Reading read_process(const Process& process, const Parser& parser, const WordNet& wordnet);

}  // namespace lpf::text
