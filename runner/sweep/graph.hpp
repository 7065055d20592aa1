// The flow graph of a sweep:
//
//   next trial -> limiter -> make trial -> baseline -> filters -> score -> write
//                    ^-----------------------------------------------------'
//
// Only the first and the last stage are serial. The limiter bounds the trials in flight, so memory is
// flat however slow the writer is. It runs on the caller's arena, and so do the filters' own loops.
#pragma once

#include <functional>

#include "runner/sweep/trial.hpp"

namespace lpf::runner {

struct Run {
  std::shared_ptr<const Trial> trial;
  std::size_t setting = 0;
  Outcome outcome;
  Scores scores;
};

// `write` gets each finished run; `first` marks the first of its trial. Once `stop` is set, runs in
// progress are dropped. An exception from `write` sets it, and is thrown again when all is quiet.
void run_graph(const Sweep& sweep, const std::function<std::optional<PlannedTrial>()>& next_trial,
               const std::function<void(const Run& run, bool first)>& write, std::atomic<bool>& stop);

}  // namespace lpf::runner
