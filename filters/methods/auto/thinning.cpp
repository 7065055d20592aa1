#include "filters/methods/auto/thinning.hpp"

#include <algorithm>
#include <array>

namespace lpf {
namespace {

// Pivotal sampling (Deville and Tillé, 1998): two undecided candidates duel, and one of them is settled.
// The usual systematic pass will not do, since like particles split alike and it would pick the same
// branch of each. Duels are between like branches, so that each branch keeps its share.
class Pivots {
 public:
  struct Undecided {
    Candidate candidate;
    double chance = 0;
  };

  Pivots(std::span<Candidate> kept, Random& random) : kept_(kept), random_(random) {}

  void offer(const Undecided& next) { duel(waiting_[next.candidate.branch % waiting_.size()], next); }

  // Returns how many were kept.
  std::size_t finish() {
    Undecided last{};
    for (const Undecided& rest : waiting_) duel(last, rest);
    if (random_.uniform() < last.chance) kept_[count_++] = last.candidate;
    return count_;
  }

 private:
  // The winner is kept if the chances reach 1; otherwise the loser is dropped. No outcome can be predicted,
  // so this indexes rather than branches.
  void duel(Undecided& held, const Undecided& next) {
    const double sum = held.chance + next.chance;
    const auto full = static_cast<std::size_t>(sum >= 1);
    const std::array odds{next.chance, 1 - held.chance};
    const auto winner = static_cast<std::size_t>(random_.uniform() * std::min(sum, 2 - sum) < odds[full]);
    const std::array both{held.candidate, next.candidate};
    held = {both[winner ^ full], sum - static_cast<double>(full)};
    kept_[count_] = both[winner];
    count_ += full;
  }

  std::span<Candidate> kept_;
  Random& random_;
  std::array<Undecided, 8> waiting_{};
  std::size_t count_ = 0;
};

// How many are kept for sure at this rate, and the priority of the rest.
std::pair<double, double> tally(std::span<const double> priorities, double rate) {
  std::size_t sure = 0;
  double rest = 0;
  for (const double priority : priorities) {
    const auto kept = static_cast<std::size_t>(priority * rate >= 1);
    sure += kept;
    rest += std::array{priority, 0.0}[kept];
  }
  return {static_cast<double>(sure), rest};
}

}  // namespace

void thin(std::vector<Candidate>& candidates, std::span<const double> priorities, std::size_t count,
          Random& random) {
  // The rate rises towards the one that keeps exactly `count`; stopping early only keeps a few less.
  double rate = 0;
  for (int round = 0; round < 12; ++round) {
    const auto [sure, rest] = tally(priorities, rate);
    if (rest == 0) break;
    const double expected = sure + rest * rate;
    rate = std::clamp((static_cast<double>(count) - sure) / rest, rate, 1e300);
    if (expected > 0.9 * static_cast<double>(count)) break;
  }
  candidates.emplace_back();  // a duel writes one place past those that are kept
  Pivots pivots(candidates, random);
  for (std::size_t i = 0; i < priorities.size(); ++i) {
    const double chance = std::min(priorities[i] * rate, 1.0);
    if (chance > 0)
      pivots.offer({{candidates[i].parent, candidates[i].branch, candidates[i].weight / chance}, chance});
  }
  candidates.resize(pivots.finish());
}

}  // namespace lpf
