#include "filters/text/process/outcomes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "filters/logic/errors.hpp"
#include "filters/text/rows.hpp"

namespace lpf::text {

double normalise(std::span<double> scores) {
  const double most = std::ranges::max(scores);
  double total = 0;
  for (double& score : scores) total += score = std::exp(score - most);
  for (double& score : scores) score /= total;
  return most + std::log(total);
}

PerOutcome OutcomeWeights::chances(const Cues& cues, bool start) const {
  const std::size_t count = start ? starting_outcomes : outcomes.size();
  PerOutcome scores{};
  for (const std::string& cue : cues) {
    const auto entry = changes.find(cue);
    for (std::size_t o = 0; entry != changes.end() && o < count; ++o) scores[o] += entry->second[o];
  }
  normalise(std::span(scores).first(count));
  return scores;
}

std::vector<std::pair<std::string, double>> OutcomeWeights::locations(
    const std::vector<Candidate>& candidates) const {
  std::vector<double> scores;
  for (const Candidate& candidate : candidates) {
    double& score = scores.emplace_back();
    for (const std::string& cue : candidate.cues) {
      if (const auto entry = places.find(cue); entry != places.end()) score += entry->second;
    }
  }
  normalise(scores);
  std::map<std::string, double> merged;
  for (std::size_t c = 0; c < candidates.size(); ++c) merged[candidates[c].location] += scores[c];
  std::vector<std::pair<std::string, double>> ranked(merged.begin(), merged.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second; });
  return ranked;
}

OutcomeWeights read_weights(const Source& source) {
  OutcomeWeights weights;
  for_each_row(source, [&](const Row& row) {
    row.require(3, "'change' or 'place', cue, weights");
    const std::string cue(row.fields[1]);
    if (row.fields[0] == "place") {
      weights.places[cue] = row.number(2);
    } else if (row.fields[0] == "change") {
      row.require(2 + outcomes.size(), "'change', cue, a weight for each outcome");
      for (std::size_t o = 0; o < outcomes.size(); ++o) weights.changes[cue][o] = row.number(2 + o);
    } else {
      row.refuse(0, fmt::format("expected 'change' or 'place', found '{:.40}'", row.fields[0]));
    }
  });
  if (weights.changes.empty()) {
    throw InputError(located(source.name, {}, "holds no weights; `lpf learn effects FOLDER` writes them"));
  }
  return weights;
}

std::string write_weights(const OutcomeWeights& weights) {
  std::vector<std::string> rows;
  rows.reserve(weights.changes.size() + weights.places.size());
  for (const auto& [cue, values] : weights.changes) {
    rows.push_back(fmt::format("change\t{}\t{:g}\n", cue, fmt::join(values, "\t")));
  }
  for (const auto& [cue, value] : weights.places)
    rows.push_back(fmt::format("place\t{}\t{:g}\n", cue, value));
  std::ranges::sort(rows);
  std::string heading = "# kind\tcue";
  for (const Outcome& outcome : outcomes) heading += fmt::format("\t{}", outcome.action);
  return fmt::format("{}\n{}", heading, fmt::join(rows, ""));
}

}  // namespace lpf::text
