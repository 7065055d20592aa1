// Tagged words to the pieces that clauses are made of.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "filters/text/english/clause.hpp"

namespace lpf::text {

struct Chunk {
  enum class Kind {
    phrase,
    verb,
    auxiliary,
    negation,
    adjective,
    adverb,
    time,
    preposition,
    to,
    conjunction,
    subordinator,
    question,
    comma,
    end
  };
  Kind kind = Kind::end;
  std::string word;   // in lower case
  std::string lemma;  // of a verb or an auxiliary
  Phrase phrase;
  std::size_t token = 0;  // its first
};

struct Chunks {
  std::vector<Chunk> chunks;  // the last is of kind `end`
  double faults = 0;          // how badly the tags fit together
};

Chunks chunk(std::span<const Token> tokens, std::span<const Tag> tags);

// Whether one can go "to" it with no article, although it is also a verb.
bool is_destination(std::string_view word);

}  // namespace lpf::text
