#include "filters/text/process/mentions.hpp"

#include <algorithm>
#include <optional>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

struct Name {
  std::vector<Token> tokens;
  std::size_t head = 0;
};

std::vector<Name> names_of(const std::string& entity, const WordNet& wordnet) {
  std::vector<Name> names;
  for (const std::string& synonym : synonyms(entity)) {
    std::vector<Token> tokens = tokenize(synonym, wordnet);
    if (tokens.size() > 1 && among(tokens[0].word, "the a an")) tokens.erase(tokens.begin());
    if (tokens.empty()) continue;
    const auto end = std::ranges::find(tokens.begin() + 1, tokens.end(), Tag::preposition, &Token::tag);
    const auto head = static_cast<std::size_t>(end - tokens.begin() - 1);
    names.push_back({std::move(tokens), head});
  }
  return names;
}

bool same_noun(const Token& one, const Token& other) {
  // WordNet lacks many technical words, and lists some plurals as words of their own.
  return one.lemma(Pos::noun) == other.lemma(Pos::noun) || one.word == other.word + 's' ||
         other.word == one.word + 's';
}

// As with "evaporation" and "evaporates".
bool same_stem(const Token& one, const Token& other) {
  constexpr std::size_t stem = 5;
  return (one.word.size() >= stem && one.word.substr(0, stem) == other.word.substr(0, stem)) ||
         (one.can_be(Pos::verb) && one.lemma(Pos::verb) == other.lemma(Pos::verb));
}

std::optional<Mention> mention_at(const Words& words, std::size_t at, const Name& name) {
  const Token& token = words[at].token;
  const std::size_t end = at + name.tokens.size();
  if (end <= words.size() &&
      std::ranges::equal(std::span(words).subspan(at, end - at), name.tokens, same_noun, &Word::token)) {
    return Mention{Match::name, at, end - 1, at + name.head};
  }
  if (same_noun(token, name.tokens[name.head])) return Mention{Match::head, at, at, at};
  if (same_stem(token, name.tokens[name.head])) return Mention{Match::stem, at, at, at};
  if (token.open &&
      std::ranges::any_of(name.tokens, [&](const Token& part) { return same_noun(token, part); })) {
    return Mention{Match::part, at, at, at};
  }
  return std::nullopt;
}

std::vector<Mention> surest_mentions(const Words& words, std::span<const Name> names) {
  std::vector<Mention> mentions;
  for (const Name& name : names) {
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (const auto mention = mention_at(words, at, name)) mentions.push_back(*mention);
    }
  }
  std::ranges::sort(mentions);
  mentions.erase(std::unique(mentions.begin(), mentions.end()), mentions.end());
  const auto less_sure = [&](const Mention& mention) { return mention.match != mentions[0].match; };
  mentions.erase(std::ranges::find_if(mentions, less_sure), mentions.end());
  return mentions;
}

// "Water vapor" is no mention of water if the vapor is tracked too.
void yield_to_better(std::vector<Participant>& participants, std::size_t sentence) {
  std::vector<Mention> all;
  for (const Participant& participant : participants) {
    all.insert(all.end(), participant.mentions[sentence].begin(), participant.mentions[sentence].end());
  }
  for (Participant& participant : participants) {
    const std::vector<Mention> own = participant.mentions[sentence];
    std::erase_if(participant.mentions[sentence], [&](const Mention& mention) {
      return std::ranges::any_of(all, [&](const Mention& rival) {
        const bool longer =
            rival.match == mention.match && rival.last - rival.first > mention.last - mention.first;
        return !contains(own, rival) && rival.covers(mention.head) && (rival.match < mention.match || longer);
      });
    });
  }
}

// A pronoun or a missing subject that nothing before it in the sentence can account for.
std::optional<Mention> dangling(const Words& words, std::span<const Participant> participants,
                                std::size_t sentence) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto covers = [&](const Participant& participant) {
      return std::ranges::any_of(participant.mentions[sentence],
                                 [&](const Mention& m) { return m.covers(at); });
    };
    if (among(words[at].token.word, "it they them")) return Mention{Match::pronoun, at, at, at};
    if (std::ranges::any_of(participants, covers)) break;
  }
  const auto opening = std::ranges::find_if(words, [](const Word& word) {
    return !contains(std::array{Tag::conjunction, Tag::adverb, Tag::auxiliary}, word.token.tag);
  });
  if (opening == words.end() || opening->token.tag != Tag::verb) return std::nullopt;
  const auto at = static_cast<std::size_t>(opening - words.begin());
  return Mention{Match::implied, at, at, at};
}

// The entity that a sentence mentions first, which the next one is likeliest to go on about.
Participant* topic_of(std::vector<Participant>& participants, std::size_t sentence) {
  Participant* topic = nullptr;
  for (Participant& participant : participants) {
    const std::vector<Mention>& mentions = participant.mentions[sentence];
    if (mentions.empty() || mentions[0].match == Match::part) continue;
    if (topic == nullptr || mentions[0].first < topic->mentions[sentence][0].first) topic = &participant;
  }
  return topic;
}

std::vector<std::size_t> sentences_with(const Participant& participant, Match least_sure) {
  std::vector<std::size_t> found;
  for (std::size_t s = 0; s < participant.mentions.size(); ++s) {
    if (!participant.mentions[s].empty() && participant.mentions[s][0].match <= least_sure)
      found.push_back(s);
  }
  return found;
}

}  // namespace

std::vector<Participant> find_participants(std::span<const std::string> entities,
                                           std::span<const Words> sentences, const WordNet& wordnet) {
  std::vector<Participant> participants;
  for (const std::string& entity : entities) {
    const std::vector<Name> names = names_of(entity, wordnet);
    Participant& participant = participants.emplace_back();
    if (!names.empty()) participant.head = names[0].tokens[names[0].head].lemma(Pos::noun);
    for (const Words& words : sentences) participant.mentions.push_back(surest_mentions(words, names));
  }
  for (std::size_t s = 0; s < sentences.size(); ++s) {
    yield_to_better(participants, s);
    Participant* topic = s > 0 ? topic_of(participants, s - 1) : nullptr;
    if (topic == nullptr || !topic->mentions[s].empty()) continue;
    if (const auto mention = dangling(sentences[s], participants, s)) topic->mentions[s] = {*mention};
  }
  for (Participant& participant : participants) {
    participant.named_in = sentences_with(participant, Match::head);
    if (participant.named_in.empty()) participant.named_in = sentences_with(participant, Match::implied);
  }
  return participants;
}

}  // namespace lpf::text
