#include "filters/text/english/words.hpp"
#include "filters/text/story/story.hpp"

namespace lpf::text {

// Only words that count from today can put an event out of the text's order: "in the morning" may
// as well be the morning after.
int day_part(const Clause& clause, int last) {
  constexpr int day = 10;
  const auto words = split(clause.time);
  const auto has = [&](std::string_view word) {
    return contains(words, word) || contains(clause.adverbs, word);
  };
  const int hour = has("morning")                   ? 1
                   : has("afternoon")               ? 3
                   : has("evening")                 ? 4
                   : has("night") || has("tonight") ? 5
                                                    : 0;
  if (has("yesterday") || (has("last") && hour > 0)) return -day + (hour > 0 ? hour : 2);
  if (has("tonight") || (has("this") && hour > 0)) return hour;
  if (contains(words, "last") || (has("ago") && !has("minutes") && !has("hour") && !has("hours")))
    return -7 * day;
  if (has("today") || has("now")) return std::max(last, 0);
  return has("next") && last > INT32_MIN / 2 ? last + day : last;
}

std::vector<double> clause_order(const Parse& parse) {
  const std::vector<Clause>& clauses = parse.clauses;
  const auto count = static_cast<double>(clauses.size());
  std::vector<double> keys;
  for (std::size_t i = 0; i < clauses.size(); ++i) {
    const Clause& clause = clauses[i];
    const auto own = static_cast<double>(i);
    const bool trailing = clause.parent >= 0 && static_cast<std::size_t>(clause.parent) < i;
    const bool earlier =
        among(clause.link, "after when once because since as as_soon_as while although though where") ||
        (clause.link == "relative" && (!clause.aside || clause.verb == "be")) ||
        clause.tense == Tense::earlier_past;
    if (!trailing) {
      keys.push_back(clause.parent >= 0 && among(clause.link, "before until by_the_time") ? count + own
                                                                                          : own);
    } else {
      keys.push_back(keys[clause.parent] + (earlier ? -0.5 : 0) + own / (4 * count));
    }
  }
  return keys;
}

}  // namespace lpf::text
