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

  void offer(const Undecided& next) {
    if (next.chance == 1) {
      kept_[count_++] = next.candidate;
    } else {
      duel(waiting_[next.candidate.branch % waiting_.size()], next);
    }
  }

  // Returns how many were kept.
  std::size_t finish() {
    Undecided last{};
    for (const Undecided& rest : waiting_) duel(last, rest);
    if (random_.uniform() < last.chance) kept_[count_++] = last.candidate;
    return count_;
  }

 private:
  void duel(Undecided& held, const Undecided& next) {
    const double sum = held.chance + next.chance;
    if (sum < 1) {
      held = {random_.uniform() * sum < next.chance ? next.candidate : held.candidate, sum};
      return;
    }
    const bool next_wins = random_.uniform() * (2 - sum) < 1 - held.chance;
    kept_[count_++] = next_wins ? next.candidate : held.candidate;
    held = {next_wins ? held.candidate : next.candidate, sum - 1};
  }

  std::span<Candidate> kept_;
  Random& random_;
  std::array<Undecided, 8> waiting_{};
  std::size_t count_ = 0;
};

}  // namespace

void thin(std::vector<Candidate>& candidates, std::span<const double> priorities, std::size_t count,
          Random& random) {
  // The rate rises towards the one that keeps exactly `count`; stopping early only keeps a few less.
  double rate = 0;
  for (int round = 0; round < 12; ++round) {
    double sure = 0;
    double rest = 0;
    for (const double priority : priorities) {
      const bool kept = priority * rate >= 1;
      sure += kept ? 1 : 0;
      rest += kept ? 0 : priority;
    }
    if (rest == 0) break;
    const double expected = sure + rest * rate;
    rate = std::clamp((static_cast<double>(count) - sure) / rest, rate, 1e300);
    if (expected > 0.9 * static_cast<double>(count)) break;
  }
  Pivots pivots(candidates, random);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const double chance = std::min(priorities[i] * rate, 1.0);
    if (chance > 0)
      pivots.offer({{candidates[i].parent, candidates[i].branch, candidates[i].weight / chance}, chance});
  }
  candidates.resize(pivots.finish());
}

}  // namespace lpf
