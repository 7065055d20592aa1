#include "filters/text/process/reading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "filters/text/english/words.hpp"
#include "filters/text/process/mentions.hpp"

namespace lpf::text {
namespace {

// The parts of a sense key, which unlike an offset are the same in every copy of WordNet.
std::string class_name(const WordNet& wordnet, SynsetId id) {
  const Synset synset = wordnet.synset(id);
  return fmt::format("{}.{}.{}", lower(synset.words[0]), synset.topic, synset.word_ids[0]);
}

// Verbs that are alike share near hypernyms; nouns that are alike as places share only distant ones.
std::vector<std::string> classes_of(const WordNet& wordnet, const std::string& lemma, Pos pos) {
  const bool verb = pos == Pos::verb;
  std::vector<std::string> classes{lemma};
  const std::vector<Sense> senses = wordnet.senses(lemma, pos);
  for (std::size_t s = 0; s < std::min<std::size_t>(senses.size(), verb ? 2 : 1); ++s) {
    classes.push_back(fmt::format("topic.{}", wordnet.synset(senses[s].id).topic));
    std::vector<SynsetId> line = wordnet.ancestors(senses[s].id);
    if (!verb) std::ranges::reverse(line);
    for (std::size_t i = verb ? 0 : 2; i < std::min<std::size_t>(line.size(), verb ? 3 : 7); ++i) {
      classes.push_back(class_name(wordnet, line[i]));
    }
  }
  return classes;
}

void give_role(Words& words, const Phrases& phrases, const Role& role) {
  for (const Phrase& phrase : phrases) {
    words[phrase.position].roles.push_back(role);
    // What happens to a layer of mud happens to the mud.
    give_role(words, phrase.of, role);
  }
}

void give_roles(Words& words, const Clause& clause, const WordNet& wordnet) {
  const auto verb = static_cast<std::size_t>(clause.position);
  words[verb].lemma = clause.verb;
  words[verb].classes = classes_of(wordnet, clause.verb, Pos::verb);
  if (!clause.particle.empty()) words[verb].classes.push_back(clause.verb + " " + clause.particle);
  if (clause.negated) words[verb].classes = {"not"};
  give_role(words, clause.subject, {verb, clause.object.empty() ? "alone" : "subject"});
  give_role(words, clause.object, {verb, "object"});
  give_role(words, clause.indirect, {verb, "to"});
  for (const Adjunct& adjunct : clause.adjuncts) {
    give_role(words, adjunct.objects, {verb, adjunct.preposition});
    for (const Phrase& object : adjunct.objects) {
      words[object.position].preposition = adjunct.preposition;
      words[object.position].follows = adjunct.follows;
    }
  }
}

Words read_words(const Parse& parse, const WordNet& wordnet) {
  Words words;
  std::string preposition = "none";
  for (const Token& token : parse.words) {
    Word& word = words.emplace_back(Word{token, token.word});
    if (token.tag == Tag::verb) word.lemma = token.lemma(Pos::verb);
    if (word.is_noun() || (token.tag == Tag::modifier && token.can_be(Pos::noun))) {
      word.lemma = token.lemma(Pos::noun);
      word.classes = classes_of(wordnet, word.lemma, Pos::noun);
      word.preposition = preposition;
    }
    if (token.tag == Tag::preposition) preposition = token.word;
    if (word.is_noun() || token.tag == Tag::verb || token.tag == Tag::pronoun) preposition = "none";
  }
  for (const Clause& clause : parse.clauses) give_roles(words, clause, wordnet);
  return words;
}

}  // namespace

std::vector<Role> Reading::roles(std::size_t sentence, const Mention& mention) const {
  if (mention.match == Match::implied) return {{mention.head, "alone"}};
  return sentences[sentence][mention.head].roles;
}

Reading read_process(const Process& process, const Parser& parser, const WordNet& wordnet) {
  Reading reading;
  for (const std::string& sentence : process.sentences) {
    const std::vector<Parse>& parses = parser.parse(sentence);
    if (parses.empty() || parses[0].clauses.empty())
      reading.not_understood.push_back(reading.sentences.size());
    reading.sentences.push_back(parses.empty() ? Words() : read_words(parses[0], wordnet));
  }
  reading.participants = find_participants(process.entities, reading.sentences, wordnet);
  for (Participant& participant : reading.participants) {
    participant.classes = classes_of(wordnet, participant.head, Pos::noun);
  }
  return reading;
}

}  // namespace lpf::text
