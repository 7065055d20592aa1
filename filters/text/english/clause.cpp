#include "filters/text/english/clause.hpp"

#include <fmt/format.h>

#include <array>

namespace lpf::text {
namespace {

std::string describe(const Phrases& phrases) {
  std::vector<std::string> parts;
  for (const Phrase& phrase : phrases) {
    std::string& part = parts.emplace_back(phrase.owner.empty() ? "" : describe(phrase.owner) + "'s ");
    if (phrase.count > 0) part += fmt::format("{}{}", phrase.count, phrase.text.empty() ? "" : " ");
    part += phrase.text;
    if (!phrase.of.empty()) part += " of " + describe(phrase.of);
  }
  return fmt::format("{}", fmt::join(parts, " + "));
}

}  // namespace

std::string describe(const Clause& clause) {
  constexpr std::array moods = {"", "command ", "possible ", "future ", "wish ", "condition ", "reported "};
  std::vector<std::string> parts;
  const auto add = [&](std::string_view role, const Phrases& phrases) {
    if (!phrases.empty()) parts.push_back(fmt::format("{} {}", role, describe(phrases)));
  };
  add("subject", clause.subject);
  add("object", clause.object);
  add("indirect", clause.indirect);
  for (const Adjunct& adjunct : clause.adjuncts) add(adjunct.preposition, adjunct.objects);
  parts.insert(parts.end(), clause.adjectives.begin(), clause.adjectives.end());
  parts.insert(parts.end(), clause.adverbs.begin(), clause.adverbs.end());
  if (!clause.time.empty()) parts.push_back(clause.time);
  return fmt::format("{}{}{}{}{}{}({})", clause.parent >= 0 ? clause.link + ": " : "",
                     moods[static_cast<std::size_t>(clause.mood)], clause.negated ? "not " : "", clause.verb,
                     clause.particle.empty() ? "" : " ", clause.particle, fmt::join(parts, ", "));
}

}  // namespace lpf::text
