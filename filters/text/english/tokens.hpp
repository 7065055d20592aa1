// Text to sentences, and sentences to words.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "filters/model/source.hpp"
#include "filters/text/english/wordnet.hpp"

namespace lpf::text {

struct Sentence {
  std::string text;  // on one line, with plain quotes and single spaces
  Place place;
};

// A sentence ends at its stop, at a blank line, or at a line's end if the next line starts afresh.
// Bullets and list numbers are left out.
std::vector<Sentence> split_sentences(const Source& source);

enum class Tag : std::uint8_t {
  // Open classes, among which a word's place in the sentence decides.
  noun,
  verb,
  adjective,
  adverb,
  modifier,  // a noun, adjective or participle before the head of its phrase
  // Closed classes, known from the word alone.
  name,
  pronoun,
  determiner,
  possessive,  // "her", "their"
  genitive,    // "'s"
  number,
  auxiliary,
  negation,
  preposition,
  conjunction,
  subordinator,
  question,  // "who", "where", "that"
  comma,
};

inline constexpr std::size_t open_tags = 5;

enum class Gender : std::uint8_t { unknown, male, female };

struct Token {
  std::string text;  // as written
  std::string word;  // in lower case
  Tag tag = Tag::noun;
  bool open = false;                  // the tag is still to be chosen
  std::array<std::string, 4> lemmas;  // by Pos; empty where WordNet has none
  Gender gender = Gender::unknown;
  int value = 0;  // of a number

  [[nodiscard]] const std::string& lemma(Pos pos) const {
    const std::string& found = lemmas[static_cast<std::size_t>(pos)];
    return found.empty() ? word : found;
  }
  [[nodiscard]] bool can_be(Pos pos) const { return !lemmas[static_cast<std::size_t>(pos)].empty(); }
};

// Contractions are spelt out, and fixed phrases such as "out of" become one token.
std::vector<Token> tokenize(std::string_view sentence, const WordNet& wordnet);

// "three" for 3; digits past twenty.
std::string number_word(std::size_t number);

}  // namespace lpf::text
