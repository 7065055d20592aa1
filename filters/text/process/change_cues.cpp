#include <array>

#include "filters/text/english/words.hpp"
#include "filters/text/process/cues.hpp"

namespace lpf::text {
namespace {

constexpr std::array match_names = {"name", "head", "part", "stem", "pronoun", "implied"};
constexpr std::size_t most_mentions = 2;

// The cues of an entity's mentions in one sentence, from the coarse to the fine.
struct Mentioned {
  Cues roles;
  Cues surroundings;
  Cues verbs;
};

Mentioned mentioned(const Reading& reading, const Participant& participant, std::size_t sentence) {
  const Words& words = reading.sentences[sentence];
  const std::vector<Mention>& mentions = participant.mentions[sentence];
  const auto neighbour = [&](const std::string& side, std::size_t at) -> Cues {
    if (at >= words.size()) return {side + " nothing"};
    return {side + " " + words[at].lemma,
            side + " tag " + std::to_string(static_cast<int>(words[at].token.tag))};
  };
  Mentioned cues;
  for (const Mention& mention : std::span(mentions).first(std::min(mentions.size(), most_mentions))) {
    cues.roles.push_back(std::string("by ") + match_names[static_cast<std::size_t>(mention.match)]);
    add_each(cues.surroundings, "", neighbour("after", mention.first - 1));
    add_each(cues.surroundings, "", neighbour("before", mention.last + 1));
    cues.surroundings.push_back("preposition " + words[mention.head].preposition);
    const std::vector<Role> roles = reading.roles(sentence, mention);
    if (roles.empty()) cues.roles.emplace_back("no role");
    for (const Role& role : roles) {
      const Word& verb = words[role.verb];
      cues.roles.push_back("role " + role.name);
      cues.surroundings.push_back("under " + verb.lemma);
      cues.verbs.push_back(role.name + " under " + verb.lemma);
      // The ice melts, or something melts the ice: either way it is the ice that changes.
      add_each(cues.verbs, (among(role.name, "alone object") ? "theme" : role.name) + " of ", verb.classes);
      for (const Word& word : std::span(words).subspan(role.verb)) {
        if (word.token.tag == Tag::preposition) cues.verbs.push_back(role.name + " with " + word.lemma);
      }
    }
  }
  return cues;
}

// Where a sentence stands among those that name the entity.
std::string stage(const Participant& participant, std::size_t sentence) {
  const std::vector<std::size_t>& named = participant.named_in;
  if (named.empty()) return "never";
  if (sentence < named.front()) return "not yet";
  if (sentence > named.back()) return "no more";
  if (named.size() == 1) return "only";
  if (sentence == named.front()) return "first";
  if (sentence == named.back()) return "last";
  return participant.mentions[sentence].empty() ? "gap" : "again";
}

Cues start_cues(const Reading& reading, const Participant& participant) {
  const std::vector<std::size_t>& named = participant.named_in;
  const std::size_t count = reading.sentences.size();
  Cues cues{"any", "named times " + few(named.size())};
  add_each(cues, "is ", participant.classes);
  if (!named.empty()) {
    cues.push_back("first named in " + few(named.front()));
    cues.push_back("first named in quarter " + std::to_string(4 * named.front() / count));
    cues.push_back("last named from end " + few(count - 1 - named.back()));
    const Mentioned first = mentioned(reading, participant, named.front());
    add_each(cues, "first ", first.roles);
    add_each(cues, "first ", first.surroundings);
    add_each(cues, "last ", mentioned(reading, participant, named.back()).roles);
  }
  Cues marked;
  add_each(marked, "start: ", cues);
  return marked;
}

Cues sentence_cues(const Reading& reading, const Participant& participant, std::size_t sentence) {
  const std::size_t count = reading.sentences.size();
  const bool here = !participant.mentions[sentence].empty();
  const bool just_before = sentence > 0 && !participant.mentions[sentence - 1].empty();
  const std::string at = stage(participant, sentence) + ": ";
  const std::string presence = here ? "here: " : "elsewhere: ";
  const std::string recency = !here && just_before ? "just before: " : presence;

  Cues cues{"any", at + "any", at + "from start " + few(sentence),
            at + "from end " + few(count - 1 - sentence)};
  const Mentioned own = mentioned(reading, participant, sentence);
  for (const Cues* part : {&own.roles, &own.surroundings, &own.verbs}) add_each(cues, "", *part);
  add_each(cues, at, own.roles);

  const std::vector<std::size_t>& named = participant.named_in;
  const auto earlier = std::ranges::lower_bound(named, sentence);
  const auto later = std::ranges::upper_bound(named, sentence);
  cues.push_back(presence + "since " + few(earlier == named.begin() ? count : sentence - *(earlier - 1)));
  cues.push_back(presence + "until " + few(later == named.end() ? count : *later - sentence));

  for (const Word& word : reading.sentences[sentence]) {
    if (word.token.tag == Tag::verb) {
      add_each(cues, recency + "verb ", word.classes);
    } else if (word.token.tag == Tag::adverb || (!word.token.open && word.token.tag != Tag::name)) {
      cues.push_back(presence + "word " + word.lemma);
    }
  }
  // One thing tends to go when another is first heard of.
  for (const Participant& other : reading.participants) {
    if (&other == &participant || other.mentions[sentence].empty()) continue;
    const std::string theirs = "other " + stage(other, sentence) + " ";
    cues.push_back(at + theirs + "any");
    add_each(cues, recency + theirs, mentioned(reading, other, sentence).roles);
  }
  if (!here && just_before) add_each(cues, "previous ", mentioned(reading, participant, sentence - 1).roles);
  if (!here && sentence + 1 < count)
    add_each(cues, at + "next ", mentioned(reading, participant, sentence + 1).roles);
  return cues;
}

}  // namespace

Cues change_cues(const Reading& reading, std::size_t entity, std::size_t moment) {
  const Participant& participant = reading.participants[entity];
  return distinct(moment == 0 ? start_cues(reading, participant)
                              : sentence_cues(reading, participant, moment - 1));
}

}  // namespace lpf::text
