#include "filters/text/locations/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lpf::text {
namespace {

// A term of a Kullback-Leibler divergence, in counts.
double surprise(double seen, double expected) {
  return seen <= 0 ? 0 : seen * std::log(seen / expected);
}

double raw_nearness(const Nearness& n) {
  return n.both / n.object;
}

// The raw figure favours whatever place is named most. This one is the excess over chance, relative to
// chance; the 2 keeps a few meetings with a rare place from counting for much.
double nearness(const Nearness& n) {
  return (n.both - n.by_chance()) / (n.by_chance() + 2);
}

// From how often any word is near the location to how often the object is.
double divergence(const Nearness& n) {
  return (surprise(n.both, n.by_chance()) + surprise(n.object - n.both, n.object - n.by_chance())) / n.object;
}

double mutual_information(const Nearness& n) {
  const Nearness others{n.words, n.words - n.object, n.location, n.location - n.both};
  return (n.object * divergence(n) + others.object * divergence(others)) / n.words;
}

double correlation(const Nearness& n) {
  return (n.both - n.by_chance()) * n.words /
         std::sqrt(n.object * (n.words - n.object) * n.location * (n.words - n.location));
}

// The G-test at the 1% level, and enough meetings for the test to mean something.
bool significant(const Nearness& n) {
  return n.both >= 3 && n.both > n.by_chance() && 2 * n.object * divergence(n) > 6.63;
}

// Scales the strengths so that they sum to 1, after spreading `even` of the whole equally.
void to_probabilities(std::vector<Whereabouts>& places, double even) {
  double total = 0;
  for (const Whereabouts& place : places) total += place.probability;
  const double equal = 1 / static_cast<double>(places.size());
  for (Whereabouts& place : places) {
    place.probability = total == 0 ? equal : even * equal + (1 - even) * place.probability / total;
  }
  std::ranges::stable_sort(places, std::greater{}, &Whereabouts::probability);
}

std::vector<Whereabouts> suggested(const std::map<std::string, Nearness>& counts, const Measure& measure,
                                   const WordNet& wordnet) {
  std::vector<Whereabouts> places;
  std::set<SynsetId> more_general;
  for (const auto& [location, nearness] : counts) {
    if (!significant(nearness)) continue;
    places.push_back({location, measure.strength(nearness)});
    if (!wordnet.has(location, Pos::noun)) continue;
    const std::vector<SynsetId> ancestors = wordnet.ancestors(wordnet.sense(location, Pos::noun, 1));
    more_general.insert(ancestors.begin() + 1, ancestors.end());
  }
  std::erase_if(places, [&](const Whereabouts& place) {
    return more_general.contains(wordnet.sense(place.location, Pos::noun, 1));
  });
  to_probabilities(places, 0);
  return places;
}

std::vector<Whereabouts> asserted(const std::map<std::string, Nearness>& counts, const Measure& measure,
                                  const std::set<std::string>& locations) {
  std::vector<Whereabouts> places;
  for (const std::string& location : locations) {
    const auto entry = counts.find(location);
    const bool supported = entry != counts.end() && entry->second.both > entry->second.by_chance();
    places.push_back({location, supported ? measure.strength(entry->second) : 0});
  }
  // Someone has seen the object there, even if no author has.
  to_probabilities(places, 0.1);
  return places;
}

}  // namespace

std::span<const Measure> location_measures() {
  static constexpr std::array<Measure, 5> measures = {{{"nearness", nearness},
                                                       {"raw-nearness", raw_nearness},
                                                       {"mutual-information", mutual_information},
                                                       {"kl", divergence},
                                                       {"correlation", correlation}}};
  return measures;
}

LocationEstimate estimate_locations(const NearnessCounter& counter, const Measure& measure,
                                    const Assertions& assertions, const WordNet& wordnet) {
  LocationEstimate estimate;
  for (const auto& [object, counts] : counter.counts()) {
    std::vector<Whereabouts> places = suggested(counts, measure, wordnet);
    if (const auto known = assertions.find(object); known != assertions.end()) {
      estimate.table[object] = asserted(counts, measure, known->second);
      std::erase_if(places, [&](const Whereabouts& place) { return known->second.contains(place.location); });
    } else if (!places.empty()) {
      estimate.table[object] = places;
    }
    if (!assertions.empty() && !places.empty()) estimate.unasserted[object] = std::move(places);
  }
  return estimate;
}

}  // namespace lpf::text
