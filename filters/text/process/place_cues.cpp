#include <map>

#include "filters/text/english/words.hpp"
#include "filters/text/process/cues.hpp"

namespace lpf::text {
namespace {

constexpr std::size_t reach = 6;  // sentences each way

// A noun with perhaps its modifiers, or with what it is "of".
struct Span {
  std::size_t sentence = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t head = 0;
  std::string name;
};

void add_spans(const Words& words, std::size_t sentence, std::vector<Span>& spans) {
  const auto add = [&](std::size_t first, std::size_t last, std::size_t head) {
    std::string name;
    for (std::size_t at = first; at <= last; ++at) {
      name += (at == first ? "" : " ") + (words[at].is_noun() ? words[at].lemma : words[at].token.word);
    }
    spans.push_back({sentence, first, last, head, name});
  };
  const auto tagged = [&](std::size_t at, Tag tag) {
    return at < words.size() && words[at].token.tag == tag;
  };
  for (std::size_t head = 0; head < words.size(); ++head) {
    if (words[head].is_noun() || (tagged(head, Tag::modifier) && !words[head].classes.empty()))
      add(head, head, head);
    if (!words[head].is_noun()) continue;
    for (std::size_t first = head - 1; head - first <= 2 && tagged(first, Tag::modifier); --first) {
      add(first, head, head);
    }
    if (!tagged(head + 1, Tag::preposition) || words[head + 1].lemma != "of") continue;
    std::size_t last = head + 2;
    while (tagged(last, Tag::determiner) || tagged(last, Tag::modifier)) ++last;
    if (tagged(last, Tag::noun)) add(head, last, head);
  }
}

// Prepositions as they are, and other words as a letter for their part of speech.
std::string outline(std::span<const Word> words) {
  std::string text;
  for (const Word& word : words) {
    if (word.token.tag == Tag::preposition) text += " " + word.lemma;
    if (word.token.tag == Tag::verb) text += " V";
    if (word.token.tag == Tag::modifier) text += " M";
    if (word.is_noun()) text += " N";
  }
  return text;
}

bool covered(const Participant& participant, const Span& span) {
  return std::ranges::any_of(participant.mentions[span.sentence],
                             [&](const Mention& mention) { return mention.covers(span.head); });
}

class PlaceFinder {
 public:
  PlaceFinder(const Reading& reading, std::size_t entity, std::size_t moment, Change change)
      : reading_(reading),
        participant_(reading.participants[entity]),
        kind_(change == Change::present  ? "starts "
              : change == Change::create ? "made "
                                         : "moved "),
        // Where a thing starts is told, if at all, when it is first named.
        focus_(moment > 0                      ? moment - 1
               : participant_.named_in.empty() ? 0
                                               : participant_.named_in[0]) {
    const std::size_t end = std::min(reading.sentences.size(), focus_ + reach + 1);
    for (std::size_t s = focus_ - std::min(focus_, reach); s < end; ++s)
      add_spans(reading.sentences[s], s, spans_);
    for (const Span& span : spans_) {
      prepositions_[span.name].push_back(head_of(span).preposition);
      if (span.sentence <= focus_ && sets_scene(span)) scene_ = span.sentence;
    }
  }

  [[nodiscard]] std::vector<Candidate> candidates() const {
    std::vector<Candidate> found{{"", unnamed_cues()}};
    for (const Span& span : spans_) {
      Cues cues = phrase_cues(span);
      add_setting_cues(span, cues);
      if (!participant_.mentions[span.sentence].empty()) add_entity_cues(span, cues);
      found.push_back({span.name, distinct(std::move(cues))});
    }
    return found;
  }

 private:
  [[nodiscard]] const Word& head_of(const Span& span) const {
    return reading_.sentences[span.sentence][span.head];
  }
  [[nodiscard]] bool sets_scene(const Span& span) const {
    return among(head_of(span).preposition, "in into to on through inside at");
  }
  [[nodiscard]] std::string when(const Span& span) const {
    return span.sentence == focus_ ? "now: " : span.sentence < focus_ ? "earlier: " : "later: ";
  }

  [[nodiscard]] Cues unnamed_cues() const {
    const std::string prefix = kind_ + "unnamed: ";
    Cues cues{prefix + "any", prefix + "from start " + few(focus_),
              prefix + (participant_.mentions[focus_].empty() ? "elsewhere" : "here")};
    add_each(cues, prefix + "is ", participant_.classes);
    for (const Word& word : reading_.sentences[focus_]) {
      if (word.token.tag == Tag::verb || word.token.tag == Tag::preposition)
        cues.push_back(prefix + word.lemma);
    }
    return distinct(cues);
  }

  // How much of a place the phrase is in itself.
  [[nodiscard]] Cues phrase_cues(const Span& span) const {
    const std::span<const Word> words = reading_.sentences[span.sentence];
    const bool more_before = span.first > 0 && words[span.first - 1].token.tag == Tag::modifier;
    const bool more_after = span.last + 1 < words.size() && words[span.last + 1].lemma == "of";
    const std::vector<std::string>& prepositions = prepositions_.at(span.name);
    Cues cues{std::string("shape") + (more_before ? " ..." : "") +
                  outline(words.subspan(span.first, span.last + 1 - span.first)) + (more_after ? " ..." : ""),
              "named times " + few(prepositions.size() - 1)};
    add_each(cues, "is ", head_of(span).classes);
    add_each(cues, "somewhere after ", prepositions);
    if (head_of(span).lemma == participant_.head || covered(participant_, span)) {
      add_each(cues, "", {"itself", kind_ + "itself"});
    } else if (std::ranges::any_of(reading_.participants,
                                   [&](const auto& other) { return covered(other, span); })) {
      cues.push_back(kind_ + when(span) + "another entity");
    }
    return cues;
  }

  void add_setting_cues(const Span& span, Cues& cues) const {
    const Words& words = reading_.sentences[span.sentence];
    const Word& head = head_of(span);
    const std::string at = kind_ + when(span);
    const std::string after = "after " + head.preposition;
    const bool with_entity = !participant_.mentions[span.sentence].empty();
    add_each(cues, at,
             {"distance " + few(std::max(span.sentence, focus_) - std::min(span.sentence, focus_)), after,
              (with_entity ? "here " : "elsewhere ") + after, "from start " + few(span.sentence)});
    add_each(cues, "", {kind_ + after, when(span) + after});
    if (span.sentence == scene_ && sets_scene(span)) cues.push_back(at + "scene");
    if (std::ranges::none_of(std::span(words).subspan(span.last + 1), &Word::is_noun))
      cues.push_back(at + "last noun");
    for (const Role& role : head.roles) {
      cues.push_back(at + "role " + role.name);
      if (span.sentence == focus_) add_each(cues, kind_ + role.name + " of ", words[role.verb].classes);
    }
  }

  // How the phrase stands to the entity's nearest mention in its own sentence.
  void add_entity_cues(const Span& span, Cues& cues) const {
    const std::span<const Word> words = reading_.sentences[span.sentence];
    const std::string at = kind_ + when(span);
    const Mention mention = std::ranges::min(participant_.mentions[span.sentence], {}, [&](const Mention& m) {
      return std::max(m.head, span.head) - std::min(m.head, span.head);
    });
    const bool right = mention.head < span.head;
    const std::size_t from = (right ? mention.last : span.last) + 1;
    const std::size_t gap = std::max(from, right ? span.first : mention.first) - from;
    add_each(cues, at + (right ? "right" : "left"),
             {" by " + few(gap / 2), " past" + outline(words.subspan(from, gap))});
    if (head_of(span).follows == static_cast<int>(mention.head)) {
      cues.push_back(at + "attached by " + head_of(span).preposition);
    }
    for (const Role& entity : reading_.roles(span.sentence, mention)) {
      for (const Role& place : head_of(span).roles) {
        if (entity.verb == place.verb) add_each(cues, at, {"same verb", entity.name + " and " + place.name});
      }
    }
    const auto next = std::ranges::upper_bound(participant_.named_in, focus_);
    if (next != participant_.named_in.end() && *next == span.sentence) {
      cues.push_back(kind_ + "next named after " + head_of(span).preposition);
    }
  }

  const Reading& reading_;
  const Participant& participant_;
  std::string kind_;
  std::size_t focus_;
  std::size_t scene_ = 0;  // the latest sentence up to the focus that says where something is or goes
  std::vector<Span> spans_;
  std::map<std::string, std::vector<std::string>> prepositions_;  // before each mention of a name
};

}  // namespace

std::vector<Candidate> place_candidates(const Reading& reading, std::size_t entity, std::size_t moment,
                                        Change change) {
  return PlaceFinder(reading, entity, moment, change).candidates();
}

}  // namespace lpf::text
