#include "filters/methods/auto/thinning.hpp"

#include <algorithm>

namespace lpf {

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
  double reached = random.uniform();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const double chance = std::min(priorities[i] * rate, 1.0);
    reached += chance;
    const bool keep = reached >= 1;
    reached -= keep ? 1 : 0;
    candidates[kept] = {candidates[i].parent, candidates[i].branch, candidates[i].weight / chance};
    kept += keep ? 1 : 0;
  }
  candidates.resize(kept);
}

}  // namespace lpf
