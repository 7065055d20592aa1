#include "filters/text/english/chunks.hpp"

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

using Kind = Chunk::Kind;

constexpr std::string_view times =
    "morning afternoon evening night noon midnight midday dawn dusk day week weekend month year hour minute "
    "moment "
    "while time o'clock monday tuesday wednesday thursday friday saturday sunday lunchtime bedtime a.m p.m";

Phrase pronoun(const Token& token, std::size_t position) {
  Phrase phrase{.kind = Phrase::Kind::pronoun, .head = token.word, .text = token.text};
  phrase.position = static_cast<int>(position);
  phrase.plural =
      among(token.word, "we us our they them their these those both all themselves everyone everybody");
  if (among(token.word, "he him his himself")) phrase.gender = Gender::male;
  if (among(token.word, "she her hers herself")) phrase.gender = Gender::female;
  return phrase;
}

class Chunker {
 public:
  Chunker(std::span<const Token> tokens, std::span<const Tag> tags) : tokens_(tokens), tags_(tags) {}

  Chunks run() {
    while (at_ < tokens_.size()) {
      Chunk next{.word = tokens_[at_].word, .token = at_};
      if (starts_phrase()) {
        next.phrase = phrase();
        next.kind = among(next.phrase.head, times) ? Kind::time : Kind::phrase;
        if (next.kind == Kind::time) next.word = words(next.token, at_, &Token::word);
      } else {
        next.kind = kind_of_word();
        next.lemma = tokens_[at_++].lemma(Pos::verb);
      }
      add(std::move(next));
    }
    result_.chunks.push_back({.token = at_});
    return std::move(result_);
  }

 private:
  [[nodiscard]] Tag tag(std::size_t i) const { return i < tags_.size() ? tags_[i] : Tag::comma; }
  [[nodiscard]] bool nominal(std::size_t i) const {
    return tag(i) == Tag::noun || tag(i) == Tag::modifier || tag(i) == Tag::name;
  }
  [[nodiscard]] bool is(std::size_t i, std::string_view list) const {
    return i < tokens_.size() && among(tokens_[i].word, list);
  }

  [[nodiscard]] std::string words(std::size_t from, std::size_t to, std::string Token::* form) const {
    std::string text;
    for (std::size_t i = from; i < to; ++i) text.append(i > from ? " " : "").append(tokens_[i].*form);
    return text;
  }

  [[nodiscard]] bool starts_phrase() const {
    if (is(at_, "that")) {
      const bool after_preposition = at_ > 0 && tag(at_ - 1) == Tag::preposition;
      return after_preposition || (is(at_ + 1, times) && tag(at_ + 1) != Tag::verb) || at_ == 0;
    }
    if (is(at_, "who whom what which whose")) return at_ == 0 || (at_ == 1 && tag(0) == Tag::preposition);
    // "They both left": the word counts the subject over again.
    if (is(at_, "both all each") && at_ > 0 && !nominal(at_ + 1) && !is(at_ + 1, "of") &&
        (tag(at_ + 1) == Tag::verb || tag(at_ - 1) == Tag::pronoun)) {
      return false;
    }
    return nominal(at_) ||
           contains(std::array{Tag::pronoun, Tag::determiner, Tag::possessive, Tag::number}, tag(at_));
  }

  Kind kind_of_word() {
    switch (tag(at_)) {
      case Tag::verb:
        return Kind::verb;
      case Tag::auxiliary:
        return Kind::auxiliary;
      case Tag::negation:
        return Kind::negation;
      case Tag::adjective:
        return Kind::adjective;
      case Tag::preposition: {
        const std::size_t next = at_ + (is(at_ + 1, "not") ? 2 : 1);
        const bool infinitive = is(at_, "to") && (tag(next) == Tag::verb || is(next, "be have do"));
        if (infinitive && tokens_[next].word != tokens_[next].lemma(Pos::verb)) result_.faults += 1;
        if (infinitive && next < tokens_.size() && is_destination(tokens_[next].word) && at_ > 0 &&
            !is(at_ - 1, "started began wanted had tried"))
          result_.faults += 0.6;
        return infinitive ? Kind::to : Kind::preposition;
      }
      case Tag::conjunction:
        return Kind::conjunction;
      case Tag::subordinator:
        return Kind::subordinator;
      case Tag::question:
        return Kind::question;
      case Tag::comma:
      case Tag::genitive:
        return Kind::comma;
      default:
        return is(at_, "yesterday today tomorrow tonight") ? Kind::time : Kind::adverb;
    }
  }

  // Joins "at" to "noon", "yesterday" to "morning", and "a box" to "of chocolates".
  void add(Chunk next) {
    std::vector<Chunk>& chunks = result_.chunks;
    Chunk* last = chunks.empty() ? nullptr : &chunks.back();
    const bool clock =
        next.kind == Kind::phrase && next.phrase.head.empty() && last != nullptr && last->word == "at";
    if ((next.kind == Kind::time || clock) && last != nullptr &&
        (last->kind == Kind::time || among(last->word, "in on at during for by after over last next"))) {
      last->kind = Kind::time;
      last->word += ' ' + next.word;
    } else if (next.kind == Kind::phrase && chunks.size() > 1 && last->word == "of" &&
               chunks[chunks.size() - 2].kind == Kind::phrase) {
      chunks.pop_back();
      Phrase* whole = &chunks.back().phrase;
      while (!whole->of.empty()) whole = whole->of.data();
      whole->of = {std::move(next.phrase)};
    } else {
      chunks.push_back(std::move(next));
    }
  }

  Phrase phrase() {
    Phrase result{.position = static_cast<int>(at_)};
    const std::size_t first = at_;
    if (tag(at_) == Tag::pronoun) return pronoun(tokens_[at_++], first);
    if (is(at_, "who whom what which whose how_many how_much")) result.kind = Phrase::Kind::asked;
    if (is(at_, "all both half") && (tag(at_ + 1) == Tag::determiner || tag(at_ + 1) == Tag::possessive))
      ++at_;
    if (tag(at_) == Tag::possessive) {
      result.owner = {pronoun(tokens_[at_], at_)};
      ++at_;
    } else if (tag(at_) == Tag::determiner || tag(at_) == Tag::question) {
      result.determiner = tokens_[at_++].word;
    }
    if (!is(first, "who whom")) body(result);
    if (result.head.empty() && result.count == 0) return bare_determiner(result, first);
    while (tag(at_) == Tag::genitive) {
      Phrase owned{.position = static_cast<int>(at_++)};
      owned.owner = {std::move(result)};
      body(owned);
      if (owned.head.empty()) {
        // "at the dentist's", but not "her mother's flat" with "flat" left over.
        if (at_ < tokens_.size() && tokens_[at_].can_be(Pos::noun)) result_.faults += 0.8;
        owned.head = owned.text = owned.owner[0].head;
      }
      result = std::move(owned);
    }
    return result;
  }

  Phrase bare_determiner(const Phrase& start, std::size_t first) {
    if (is(first, "the a an my your his its our their every no")) result_.faults += 2;
    Phrase result = pronoun(tokens_[first], first);
    if (start.kind == Phrase::Kind::asked) result.kind = start.kind;
    result.determiner = start.determiner;
    return result;
  }

  // The number, modifiers and head.
  void body(Phrase& result) {
    if (is(at_, "other last first remaining") && tag(at_ + 1) == Tag::number && !is(at_ + 1, "one")) ++at_;
    if (tag(at_) == Tag::number) {
      result.count = tokens_[at_++].value;
      result.plural = result.count != 1;
      result.position = static_cast<int>(at_ - 1);
      if (is(at_, "more")) result.determiner = tokens_[at_++].word;
    }
    const std::size_t first = at_;
    while (tag(at_) == Tag::modifier || (tag(at_) == Tag::adjective && result.kind != Phrase::Kind::asked &&
                                         !result.determiner.empty() && nominal(at_ + 1))) {
      ++at_;
      if (is(at_, ", and") && tag(at_ + 1) == Tag::modifier && tokens_[at_ - 1].can_be(Pos::adjective)) ++at_;
    }
    if (tag(at_) == Tag::name) {
      while (tag(at_) == Tag::name) ++at_;
      // "the Italian restaurant"
      if (!result.determiner.empty() && tag(at_) == Tag::noun) ++at_;
    } else if (tag(at_) == Tag::noun || (at_ > first && is(at_, "one"))) {
      ++at_;
    } else if (at_ > first) {
      result_.faults += 1.5;
    }
    if (at_ > first) name(result, first);
  }

  void name(Phrase& result, std::size_t first) {
    const Token& head = tokens_[at_ - 1];
    const bool proper = tag(at_ - 1) == Tag::name;
    if (proper && result.kind == Phrase::Kind::common) result.kind = Phrase::Kind::name;
    result.position = static_cast<int>(at_ - 1);
    result.head = proper ? head.word : head.lemma(Pos::noun);
    result.plural = result.plural || result.head != head.word ||
                    among(head.word,
                          "people police clothes glasses sunglasses scissors pants trousers jeans groceries "
                          "stairs goggles pajamas");
    result.gender = proper && at_ - first > 1 ? tokens_[first].gender : head.gender;
    if (is(first, "mr sir uncle grandpa")) result.gender = Gender::male;
    if (is(first, "mrs ms miss aunt grandma")) result.gender = Gender::female;
    if (head.word == "home" && at_ - first > 1 && !tokens_[at_ - 2].can_be(Pos::adjective))
      result_.faults += 0.6;
    for (std::size_t i = first; i + 1 < at_; ++i) {
      if (tag(i) == Tag::comma || tag(i) == Tag::conjunction) continue;
      result.modifiers.push_back(tokens_[i].word);
      if (proper && tag(i) != Tag::name) result_.faults += is(i, times) ? 1 : 0.2;
      if (tag(i) != Tag::name && !tokens_[i].can_be(Pos::adjective) &&
          tokens_[i].lemma(Pos::noun) != tokens_[i].word) {
        result_.faults += 0.7;  // a plural seldom modifies
      }
    }
    // "room 12"
    if (tag(at_) == Tag::number && !nominal(at_ + 1) && tokens_[at_].word[0] <= '9') {
      result.modifiers.push_back(tokens_[at_++].word);
    }
    result.text = words(first, at_, &Token::text);
    if (!proper && first == 0) result.text[0] = tokens_[0].word[0];
  }

  std::span<const Token> tokens_;
  std::span<const Tag> tags_;
  std::size_t at_ = 0;
  Chunks result_;
};

}  // namespace

bool is_destination(std::string_view word) {
  return among(word, "work school bed church class court camp market lunch practice town");
}

Chunks chunk(std::span<const Token> tokens, std::span<const Tag> tags) {
  return Chunker(tokens, tags).run();
}

}  // namespace lpf::text
