// `paths`: the talk's exact sum over every sequence of outcomes. Sequences that lead to the same
// belief are carried as one.
#include <absl/container/flat_hash_map.h>

#include "filters/methods/methods.hpp"
#include "filters/model/prior_belief.hpp"

namespace lpf {
namespace {

struct Path {
  Belief belief;
  Weight weight;
};

// The next setting of the choices, like an odometer; false after the last.
bool next_picks(const Step& step, std::vector<Pick>& picks) {
  for (std::size_t choice = 0; choice < picks.size(); ++choice) {
    if (++picks[choice].value < step.choices[choice].chances.size()) return true;
    picks[choice].value = 0;
  }
  return false;
}

class PathsFilter final : public Filter {
 public:
  PathsFilter(const Episode& episode, const Limits& limits)
      : episode_(episode), limits_(limits), position_(episode.prior_size()) {
    paths_.push_back({prior_belief(episode, diagrams_, limits), Weight(1)});
    regressor_.reasoner.restart();
  }

  void advance() override {
    for (; position_ < episode_.size(); ++position_) {
      const Step& step = episode_.step(position_);
      auto branches = static_cast<double>(paths_.size());
      for (const Choice& choice : step.choices) branches *= static_cast<double>(choice.chances.size());
      limits_.check_memory(branches * static_cast<double>(3 * sizeof(Path) + 8 * episode_.atoms().size()));
      for (const Path& path : paths_) {
        std::vector<Pick> picks(step.choices.size());
        do {
          with_room([&] { extend(path, step, picks); });
        } while (next_picks(step, picks));
      }
      if (next_.empty()) episode_.refuse(position_);
      paths_ = std::exchange(next_, {});
      numbers_.clear();
    }
  }

  Estimate estimate(std::span<const Formula> formulas) override {
    Weight total;
    for (const Path& path : paths_) total += path.weight;
    const Circuit circuit(episode_.formulas(), formulas);
    Estimate estimate{
        .exact = true, .log_evidence = total.log(), .probabilities = std::vector<double>(formulas.size())};
    std::vector<double> given_path(formulas.size());
    for (const Path& path : paths_) {
      with_room([&] { regressor_.probabilities(path.belief, circuit, given_path); });
      for (std::size_t i = 0; i < formulas.size(); ++i)
        estimate.probabilities[i] += (path.weight / total).value() * given_path[i];
    }
    for (double& probability : estimate.probabilities) probability = std::min(probability, 1.0);
    return estimate;
  }

 private:
  void with_room(absl::FunctionRef<void()> work) {
    lpf::with_room(diagrams_, regressor_, limits_, work, [&] {
      for (const Path& path : paths_) path.belief.keep_in(diagrams_);
      for (const Path& path : next_) path.belief.keep_in(diagrams_);
    });
  }

  void extend(Path path, const Step& step, std::span<const Pick> picks) {
    for (std::size_t choice = 0; choice < picks.size(); ++choice)
      path.weight *= Weight(step.choices[choice].chances[picks[choice].value]);
    path.weight *= regressor_.take(path.belief, step, picks);
    if (path.weight.zero()) return;
    std::vector<std::uint32_t> key(path.belief.state.begin(), path.belief.state.end());
    for (const Component& component : path.belief.knowledge) key.push_back(component.posterior);
    const auto [entry, added] = numbers_.try_emplace(std::move(key), next_.size());
    if (added) {
      next_.push_back(std::move(path));
    } else {
      next_[entry->second].weight += path.weight;
    }
  }

  const Episode& episode_;
  Limits limits_;
  std::size_t position_;
  Diagrams diagrams_;
  Regressor regressor_{diagrams_};
  std::vector<Path> paths_;
  std::vector<Path> next_;
  absl::flat_hash_map<std::vector<std::uint32_t>, std::size_t> numbers_;  // of the beliefs in next_
};

}  // namespace

std::unique_ptr<Filter> make_paths(const Episode& episode, const FilterOptions& options) {
  return std::make_unique<PathsFilter>(episode, options.limits);
}

}  // namespace lpf
