#include "runner/sweep/shard.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "filters/logic/errors.hpp"

namespace lpf::runner {

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  Shard shard;
  if (slash == std::string::npos || !absl::SimpleAtoi(text.substr(0, slash), &shard.index) ||
      !absl::SimpleAtoi(text.substr(slash + 1), &shard.count) || shard.index >= shard.count) {
    throw InputError(fmt::format("--shard: '{}' is not I/N with I from 0 to N-1, as in 0/4", text));
  }
  return shard;
}

Share::Share(const Sweep& sweep, Shard shard) : shard_(shard), dealt_before_(sweep.scenarios.size()) {
  std::vector<std::uint64_t> trials(sweep.scenarios.size());
  std::vector<double> costs(sweep.scenarios.size());
  for (const Plan::Block& block : sweep.plan.blocks) {
    double particles = 0;
    for (const std::size_t setting : block.settings) {
      particles += 1 + static_cast<double>(sweep.settings[setting].options.particles);
    }
    for (const std::size_t scenario : block.scenarios) {
      trials[scenario] = std::max(trials[scenario], block.trials);
      costs[scenario] += particles * sweep.scenarios[scenario].size;
    }
  }
  std::vector<std::size_t> order(costs.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t scenario) { return costs[scenario]; });
  std::uint64_t dealt = 0;
  for (const std::size_t scenario : order) {
    dealt_before_[scenario] = dealt;
    dealt += trials[scenario];
  }
}

}  // namespace lpf::runner
