#include "filters/text/locations/assertions.hpp"

#include <fmt/format.h>

#include "filters/logic/errors.hpp"
#include "filters/text/english/words.hpp"
#include "filters/text/rows.hpp"

namespace lpf::text {
namespace {

using Pair = std::pair<std::string, std::string>;

Pair from_edge(const Row& row) {
  const auto relation = std::ranges::find(row.fields, "/r/AtLocation");
  if (row.fields.end() - relation < 3) return {};
  const auto english = [](std::string_view uri) {
    const std::vector<std::string_view> parts = split(uri, "/");
    return parts.size() > 2 && parts[1] == "en" ? std::string(parts[2]) : "";
  };
  return {english(relation[1]), english(relation[2])};
}

// "... find X in Y", or "something you find in Y is X".
Pair from_sentence(std::string_view line) {
  const std::string lowered = lower(line);
  const std::vector<std::string_view> words = split(lowered, " \t\r");
  const auto find = std::ranges::find(words, "find");
  const auto in =
      std::find_if(find, words.end(), [](auto word) { return among(word, "in at on inside under"); });
  if (in == words.end()) return {};
  const auto join = [](auto first, auto last) { return fmt::to_string(fmt::join(first, last, " ")); };
  if (in > find + 1) return {join(find + 1, in), join(in + 1, words.end())};
  const auto is = std::find(in, words.end(), "is");
  return is == words.end() ? Pair() : Pair(join(is + 1, words.end()), join(in + 1, is));
}

}  // namespace

std::string term_for(std::string_view phrase, const WordNet& wordnet) {
  const std::string lowered = lower(phrase);
  std::vector<std::string_view> words = split(lowered, " _-.[]");
  if (words.size() > 1 && among(words[0], "a an the some your")) words.erase(words.begin());
  if (words.empty()) return "";
  const std::string lemma = wordnet.lemma(words.back(), Pos::noun);
  if (!lemma.empty()) words.back() = lemma;
  return fmt::to_string(fmt::join(words, " "));
}

Assertions read_assertions(const Source& source, const WordNet& wordnet) {
  Assertions assertions;
  for_each_row(source, [&](const Row& row) {
    Pair pair = row.line.contains("/r/") ? from_edge(row) : from_sentence(row.line);
    if (pair.first.empty() && row.fields.size() > 1 && !row.line.starts_with('/')) {
      pair = Pair(row.fields[0], row.fields[1]);
    }
    const std::string object = term_for(pair.first, wordnet);
    const std::string location = term_for(pair.second, wordnet);
    if (!object.empty() && !location.empty()) assertions[object].insert(location);
  });
  if (assertions.empty()) {
    throw InputError(
        located(source.name, {},
                "holds no assertion of a location; expected ConceptNet's /r/AtLocation rows, sentences "
                "such as 'You can often find a bed in a bedroom', or object TAB location"));
  }
  return assertions;
}

}  // namespace lpf::text
