#include "filters/text/process/evaluation.hpp"

#include <tbb/parallel_for.h>

namespace lpf::text {

std::vector<ProcessScore> score_tracker(const Tracker& tracker, std::span<const LabelledProcess> stories,
                                        const Method& method, const FilterOptions& options) {
  std::vector<ProcessScore> scores(stories.size());
  tbb::parallel_for(std::size_t{0}, stories.size(), [&](std::size_t s) {
    scores[s] = score_process(stories[s], tracker.track(stories[s].process, method, options).histories);
  });
  return scores;
}

Fold fold_of(std::span<const LabelledProcess> stories, std::size_t fold, std::size_t folds) {
  Fold split;
  for (std::size_t s = 0; s < stories.size(); ++s) {
    (s * folds / stories.size() == fold ? split.held_out : split.training).push_back(stories[s]);
  }
  return split;
}

}  // namespace lpf::text
