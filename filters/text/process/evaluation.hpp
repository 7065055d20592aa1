// Scores the tracker on labelled processes, on the calling thread's oneTBB arena.
#pragma once

#include <span>
#include <vector>

#include "filters/text/process/score.hpp"
#include "filters/text/process/tracker.hpp"

namespace lpf::text {

std::vector<ProcessScore> score_tracker(const Tracker& tracker, std::span<const LabelledProcess> stories,
                                        const Method& method, const FilterOptions& options = {});

struct Fold {
  std::vector<LabelledProcess> training;
  std::vector<LabelledProcess> held_out;
};

// Folds are runs of neighbours, since collections keep descriptions of the same process together and
// dealing them out in turn would put near copies of the held-out ones into training.
Fold fold_of(std::span<const LabelledProcess> stories, std::size_t fold, std::size_t folds);

}  // namespace lpf::text
