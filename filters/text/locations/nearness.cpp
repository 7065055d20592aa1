#include "filters/text/locations/nearness.hpp"

#include <absl/strings/ascii.h>

#include <set>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

std::vector<SynsetId> synsets(const WordNet& wordnet,
                              std::initializer_list<std::pair<const char*, int>> senses) {
  std::vector<SynsetId> ids;
  for (const auto& [lemma, number] : senses) ids.push_back(wordnet.sense(lemma, Pos::noun, number));
  return ids;
}

}  // namespace

NearnessCounter::NearnessCounter(const WordNet& wordnet, const Assertions& assertions, std::size_t window)
    : wordnet_(wordnet),
      window_(window),
      object_classes_(
          synsets(wordnet, {{"artifact", 1}, {"food", 1}, {"food", 2}, {"animal", 1}, {"plant", 2}})),
      location_classes_(synsets(wordnet, {{"room", 1},
                                          {"building", 1},
                                          {"housing", 1},
                                          {"workplace", 1},
                                          {"place of business", 1},
                                          {"establishment", 4},
                                          {"building complex", 1},
                                          {"station", 1},
                                          {"depository", 1},
                                          {"passageway", 1},
                                          {"porch", 1},
                                          {"tract", 1},
                                          {"body of water", 1},
                                          {"road", 1},
                                          {"forest", 1}})),
      fixture_classes_(synsets(wordnet, {{"structure", 1}, {"way", 6}, {"facility", 1}})) {
  const auto list = [&](const std::string& name) -> Term& {
    Term term = term_of(name);
    term.name = names_.add(name);
    return terms_[name] = term;
  };
  for (const auto& [object, locations] : assertions) {
    list(object).object = true;
    for (const std::string& location : locations) list(location).location = true;
  }
}

NearnessCounter::Term NearnessCounter::classify(const std::string& lemma) const {
  const std::vector<Sense> senses = wordnet_.senses(lemma, Pos::noun);
  if (senses.empty() || lemma.size() < 3) return {};
  // A word counts only if it is mostly used as such a noun: "saw" and "can" do not.
  int otherwise = 0;
  for (const Pos pos : {Pos::verb, Pos::adjective, Pos::adverb}) {
    otherwise += wordnet_.frequency(wordnet_.lemma(lemma, pos), pos);
  }
  const int as_noun = wordnet_.frequency(lemma, Pos::noun);
  if (otherwise > as_noun) return {};
  const auto within = [&](const Sense& sense, const std::vector<SynsetId>& classes) {
    const std::vector<SynsetId> ancestors = wordnet_.ancestors(sense.id);
    return std::ranges::find_first_of(ancestors, classes) != ancestors.end();
  };
  if (within(senses[0], location_classes_)) return {.location = true};
  if (within(senses[0], object_classes_)) return {.object = !within(senses[0], fixture_classes_)};
  // A school or a church is first of all an institution, but often enough a building.
  return {.location = std::ranges::any_of(senses, [&](const Sense& sense) {
            return 10 * sense.count > as_noun &&
                   wordnet_.is_a(sense.id, wordnet_.sense("building", Pos::noun, 1));
          })};
}

const std::string& NearnessCounter::lemma_of(const std::string& word) {
  const auto [entry, added] = lemmas_.try_emplace(word);
  if (added) entry->second = wordnet_.lemma(word, Pos::noun);
  if (entry->second.empty()) entry->second = word;
  return entry->second;
}

NearnessCounter::Term NearnessCounter::term_of(const std::string& lemma) {
  const auto [entry, added] = terms_.try_emplace(lemma);
  Term& term = entry->second;
  if (added) term = classify(lemma);
  if (added && (term.object || term.location)) term.name = names_.add(lemma);
  return term;
}

void NearnessCounter::add(std::string_view text) {
  const auto is_letter = [](char byte) { return absl::ascii_isalpha(byte); };
  std::vector<Use> uses;
  std::size_t position = 0;
  std::string previous;  // if it can start a compound with the next word
  for (const char *at = text.data(), *end = at + text.size(); at != end; ++position) {
    const char* const first = std::find_if(at, end, is_letter);
    if (first == end) break;
    if (!std::all_of(at, first, [](char byte) { return absl::ascii_isspace(byte) || byte == '-'; }))
      previous.clear();
    at = std::find_if_not(first, end, is_letter);
    std::string word = lower({first, at});
    const std::string lemma = lemma_of(word);
    // A singular with a capital is most likely a name, like John or Main Street.
    if (word.size() > 1 && is_capital(first[0]) && !is_capital(first[1]) && lemma == word) {
      previous.clear();
      continue;
    }
    Term term = term_of(lemma);
    if (!term.object && !term.location) {
      previous = std::move(word);
      continue;
    }
    if (const Term compound = term_of(previous.append(" ").append(lemma));
        compound.object || compound.location) {
      term = compound;
      if (!uses.empty() && uses.back().position + 1 == position) uses.pop_back();
    }
    uses.push_back({position, term});
    previous = std::move(word);
  }
  count(uses, position);
}

void NearnessCounter::count(const std::vector<Use>& uses, std::size_t length) {
  words_ += static_cast<double>(length);
  absl::flat_hash_map<std::uint32_t, std::size_t> reached;
  for (const auto& [position, term] : uses) {
    const std::size_t from = position - std::min(position, window_);
    const std::size_t to = std::min(length, position + window_ + 1);
    if (term.location) {
      location_reach_[term.name] += static_cast<double>(to - std::max(from, reached[term.name]));
      reached[term.name] = to;
    }
    if (!term.object) continue;
    ++object_uses_[term.name];
    std::set<std::uint32_t> near;
    for (auto other = std::ranges::lower_bound(uses, from, {}, &Use::position);
         other != uses.end() && other->position < to; ++other) {
      if (other->term.location && other->term.name != term.name) near.insert(other->term.name);
    }
    for (const std::uint32_t location : near) ++both_[{term.name, location}];
  }
}

std::map<std::string, std::map<std::string, Nearness>> NearnessCounter::counts() const {
  std::map<std::string, std::map<std::string, Nearness>> counts;
  for (const auto& [pair, both] : both_) {
    const auto [object, location] = pair;
    counts[names_[object]][names_[location]] = {words_, object_uses_.at(object), location_reach_.at(location),
                                                both};
  }
  return counts;
}

}  // namespace lpf::text
