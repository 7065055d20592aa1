// Runs whatever a result file still lacks of a sweep.
#pragma once

#include <atomic>

#include "runner/store/output.hpp"
#include "runner/sweep/shard.hpp"

namespace lpf::runner {

// The runs that are left to do.
class Backlog {
 public:
  // With `retry`, stored runs that failed count as missing. Throws Mismatch if the stored runs come from
  // another model, build or seed.
  Backlog(const Sweep& sweep, const std::vector<std::filesystem::path>& stored, Shard shard, bool retry);

  [[nodiscard]] const Attributes& attributes() const { return attributes_; }
  [[nodiscard]] PlanSize size() const { return size_; }
  [[nodiscard]] bool plan_is_stored() const { return plan_is_stored_; }
  std::optional<PlannedTrial> next() { return next_from(cursor_); }

 private:
  std::optional<PlannedTrial> next_from(TrialCursor& cursor) const;

  const Plan& plan_;
  Share share_;
  bool retry_;
  Attributes attributes_;
  std::optional<Results> stored_;
  bool plan_is_stored_ = false;
  TrialCursor cursor_;
  PlanSize size_;
};

// Uses the caller's oneTBB arena, and returns how many runs it finished: all, unless `stop` was set.
std::uint64_t execute(const Sweep& sweep, std::unique_ptr<Backlog> backlog, Output& output,
                      std::atomic<bool>& stop);

}  // namespace lpf::runner
