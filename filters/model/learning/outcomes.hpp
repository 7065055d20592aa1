// The statistics of effect learning, with no logic in it: from a table of what held before and what
// changed, find which changes are drawn together, under which conditions, and how often.
//
// Each group of changes gets a decision tree whose leaves are distributions over sets of changes,
// in the manner of Pasula, Zettlemoyer and Kaelbling's probabilistic rules. Every split, outcome and
// merger has to pay for itself under the Bayesian information criterion.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace lpf::learning {

enum class Truth : std::uint8_t { no, yes, unknown };

constexpr Truth truth(bool value) {
  return value ? Truth::yes : Truth::no;
}

using Column = std::vector<Truth>;  // one value for each case

struct Cases {
  std::vector<Column> contexts;  // what held before; of equally good ones the first is preferred
  // Whether each change was made. Unknown when it could not have shown, as with adding what is true.
  std::vector<Column> changes;
  // An atom's add and its delete, which must share a draw because the add would override the delete.
  std::vector<std::pair<std::size_t, std::size_t>> rivals;
};

struct Outcome {
  std::vector<std::size_t> changes;
  double chance = 0;
};

struct Rule {
  std::vector<std::pair<std::size_t, bool>> when;  // contexts and their values
  std::vector<Outcome> outcomes;                   // likeliest first; the empty outcome is left out
  std::size_t cases = 0;

  [[nodiscard]] bool certain() const { return outcomes.size() == 1 && outcomes[0].chance == 1; }
};

// The rules draw independently, and those that can make the same change exclude each other.
std::vector<Rule> learn_rules(const Cases& cases);

}  // namespace lpf::learning
