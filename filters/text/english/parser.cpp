#include "filters/text/english/parser.hpp"

#include <cmath>
#include <limits>

#include "filters/text/english/grammar.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

// Costs are in nats.
constexpr double fault_cost = 4;
constexpr double linkage_weight = 0.5;
constexpr double unlinked_cost = 2;  // of a tag that no linkage proposes
constexpr double count_weight = 0.6;
constexpr double kept_within = 1.5;
constexpr std::size_t most_parses = 3;
constexpr std::size_t most_rounds = 20;
constexpr std::ptrdiff_t beam = 3;
constexpr double barred = std::numeric_limits<double>::infinity();

using TagCosts = std::array<double, open_tags>;

TagCosts word_costs(const Token& token, const WordNet& wordnet) {
  std::array<double, 4> counts{};
  double total = 0;
  for (const Pos pos : {Pos::noun, Pos::verb, Pos::adjective, Pos::adverb}) {
    if (token.can_be(pos))
      total += counts[static_cast<std::size_t>(pos)] = 1 + wordnet.frequency(token.lemma(pos), pos);
  }
  if (total == 0) {
    const bool inflected = token.word.ends_with("ed") || token.word.ends_with("ing");
    return {inflected ? 1.0 : 0.0, inflected ? 0.0 : 2.0, 1, token.word.ends_with("ly") ? 1 : barred, 0.5};
  }
  const auto cost = [&](double count) { return count_weight * std::log(total / count); };
  const bool participle =
      token.can_be(Pos::verb) && token.lemma(Pos::verb) != token.word && !token.word.ends_with('s');
  // WordNet counts all forms of a verb together, and the bare form is only one of them.
  if (!participle) counts[1] /= 3;
  const double as_modifier = counts[0] / 2 + counts[2] + (participle ? counts[1] / 20 : 0);
  return {cost(counts[0]), cost(counts[1]), cost(counts[2]), cost(counts[3]), cost(as_modifier)};
}

struct Candidate {
  std::vector<Tag> tags;
  Parse parse;
  double faults = 0;
  double cost = 0;
  bool varied = false;
};

class Search {
 public:
  Search(const std::vector<Token>& tokens, const std::vector<Tagging>& taggings, bool question,
         const WordNet& wordnet)
      : tokens_(tokens), question_(question), costs_(tokens.size()) {
    std::vector<Tag> commonest;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      commonest.push_back(tokens[i].tag);
      if (!tokens[i].open) continue;
      costs_[i] = word_costs(tokens[i], wordnet);
      for (std::size_t tag = 0; tag < open_tags; ++tag) {
        double linked = unlinked_cost;
        for (const Tagging& tagging : taggings) {
          if (tagging.tags[i] == static_cast<Tag>(tag))
            linked = std::min(linked, linkage_weight * tagging.cost);
        }
        // WordNet lacks some uses that link-grammar knows.
        if (linked < unlinked_cost) costs_[i][tag] = std::min(costs_[i][tag], 2 * fault_cost);
        costs_[i][tag] += linked;
      }
      commonest[i] = static_cast<Tag>(std::ranges::min_element(costs_[i]) - costs_[i].begin());
    }
    for (const Tagging& tagging : taggings) consider(tagging.tags);
    consider(commonest);
  }

  // From each of the best few taggings, changes one tag, or two neighbours if it fits badly.
  std::vector<Candidate> run() {
    for (std::size_t round = 0; round < most_rounds; ++round) {
      std::ranges::stable_sort(candidates_, {}, &Candidate::cost);
      const auto next = std::ranges::find(candidates_, false, &Candidate::varied);
      if (next - candidates_.begin() >= std::min<std::ptrdiff_t>(beam, std::ssize(candidates_))) break;
      next->varied = true;
      const std::vector<Tag> start = next->tags;
      const bool faulty = next->faults >= 1;
      for (std::size_t i = 0; i < start.size(); ++i) {
        for (const std::vector<Tag>& changed : changes(start, i)) {
          consider(changed);
          if (!faulty || i + 1 == start.size()) continue;
          for (const std::vector<Tag>& both : changes(changed, i + 1)) consider(both);
        }
      }
    }
    std::ranges::stable_sort(candidates_, {}, &Candidate::cost);
    return std::move(candidates_);
  }

 private:
  [[nodiscard]] const Candidate& best() const {
    return *std::ranges::min_element(candidates_, {}, &Candidate::cost);
  }

  [[nodiscard]] std::vector<std::vector<Tag>> changes(const std::vector<Tag>& tags, std::size_t i) const {
    std::vector<std::vector<Tag>> result;
    for (std::size_t tag = 0; tokens_[i].open && tag < open_tags; ++tag) {
      if (static_cast<Tag>(tag) != tags[i] && costs_[i][tag] < barred)
        result.emplace_back(tags)[i] = static_cast<Tag>(tag);
    }
    return result;
  }

  void consider(const std::vector<Tag>& tags) {
    double cost = 0;
    for (std::size_t i = 0; i < tags.size(); ++i) {
      if (tokens_[i].open && tags[i] != Tag::name) cost += costs_[i][static_cast<std::size_t>(tags[i])];
    }
    if (!candidates_.empty() && cost > best().cost + kept_within) return;
    if (std::ranges::contains(candidates_, tags, &Candidate::tags)) return;
    ClauseBuilder builder(tokens_, chunk(tokens_, tags), question_);
    Parse parse = builder.build();
    candidates_.push_back({tags, std::move(parse), builder.faults(), cost + fault_cost * builder.faults()});
  }

  const std::vector<Token>& tokens_;
  bool question_;
  std::vector<TagCosts> costs_;
  std::vector<Candidate> candidates_;
};

std::string summary(const Parse& parse) {
  std::string text;
  for (const Clause& clause : parse.clauses) text += describe(clause);
  return text;
}

// A capital at the start tells nothing, so there the dictionary of given names decides.
void find_opening_name(std::vector<Token>& tokens, std::vector<Tagging>& taggings, const WordNet& wordnet) {
  Token& first = tokens[0];
  if (!first.open || !is_capital(first.text[0])) return;
  const bool given =
      std::ranges::any_of(taggings, [](const Tagging& tagging) { return tagging.tags[0] == Tag::name; });
  const bool only_noun =
      !first.can_be(Pos::verb) && !first.can_be(Pos::adjective) && !first.can_be(Pos::adverb);
  const auto words = wordnet.synset(wordnet.sense(first.word, Pos::noun, 1)).words;
  const bool proper = only_noun && contains(words, first.text) && !contains(words, first.word);
  const bool title =
      tokens.size() > 1 && tokens[1].tag == Tag::name &&
      among(first.word, "aunt uncle grandma grandpa miss doctor professor captain officer nurse coach");
  const bool command =
      tokens.size() > 1 && (tokens[1].tag == Tag::determiner || tokens[1].tag == Tag::possessive);
  if ((!given && !proper && !title) || command) return;
  first.open = false;
  first.tag = Tag::name;
  for (Tagging& tagging : taggings) tagging.tags[0] = Tag::name;
}

}  // namespace

const std::vector<Parse>& Parser::parse(std::string_view sentence) const {
  return parsed_.get(std::string(sentence), [&] { return parse_anew(sentence); });
}

std::vector<Parse> Parser::parse_anew(std::string_view sentence) const {
  if (split(sentence).size() > max_sentence_words) return {};
  std::vector<Token> tokens = tokenize(sentence, wordnet_);
  if (tokens.empty()) return {};
  const bool question = sentence.ends_with('?');
  std::vector<Tagging> taggings = grammar_.taggings(tokens, question);
  find_opening_name(tokens, taggings, wordnet_);
  std::vector<Candidate> candidates = Search(tokens, taggings, question, wordnet_).run();

  std::vector<Parse> parses;
  std::vector<std::string> seen;
  double total = 0;
  for (Candidate& candidate : candidates) {
    if (parses.size() == most_parses || candidate.cost > candidates[0].cost + kept_within) break;
    if ((!parses.empty() && candidate.parse.clauses.empty()) || contains(seen, summary(candidate.parse)))
      continue;
    seen.push_back(summary(candidate.parse));
    total += candidate.parse.weight = std::exp(candidates[0].cost - candidate.cost);
    candidate.parse.words = tokens;
    for (std::size_t i = 0; i < tokens.size(); ++i) candidate.parse.words[i].tag = candidate.tags[i];
    parses.push_back(std::move(candidate.parse));
  }
  for (Parse& parse : parses) parse.weight /= total;
  return parses;
}

}  // namespace lpf::text
