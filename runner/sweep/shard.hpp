// Shares out a sweep's trials among processes that never talk to each other.
#pragma once

#include "runner/config/sweep.hpp"

namespace lpf::runner {

struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

// "I/N", with I counting from 0. Throws InputError.
Shard parse_shard(const std::string& text);

// Trials are dealt like cards, the dearest scenarios first. So each shard gets the same number of
// every scenario's trials, to within one, and no estimate of cost has to be better than a ranking.
class Share {
 public:
  Share(const Sweep& sweep, Shard shard);

  [[nodiscard]] bool holds(const PlannedTrial& trial) const {
    return (dealt_before_[trial.scenario] + trial.number) % shard_.count == shard_.index;
  }

 private:
  Shard shard_;
  std::vector<std::uint64_t> dealt_before_;  // by scenario
};

}  // namespace lpf::runner
