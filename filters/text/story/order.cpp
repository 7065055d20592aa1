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
        among(clause.link, "after when once because since as as_soon_as while although though") ||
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

void count_habits(const std::vector<const Event*>& events, const Cast& cast, Habits& habits) {
  std::map<Id, std::string> states;
  for (const Event* event : events) {
    const Clause& clause = event->clause();
    const Ids& goal = event->scene.roles["?to"];
    if (!event->asserted() || clause.negated) continue;
    for (const Id id : event->scene.roles[clause.passive ? "?theme" : "?agent"]) {
      if (clause.passive || !clause.adjectives.empty()) {
        states[id] = clause.passive ? clause.form : clause.adjectives[0];
      } else if (!goal.empty() && cast.is(goal[0], "place") && states.contains(id)) {
        ++habits[states.extract(id).mapped()][cast[goal[0]].text];
      }
    }
  }
}

}  // namespace lpf::text
