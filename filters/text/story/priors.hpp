// The PDDL problem of a story: its objects, and what is believed of them before the first sentence.
#pragma once

#include <string>
#include <vector>

#include "filters/text/story/story.hpp"

namespace lpf::text {

struct StoryProblem {
  std::vector<std::string> priors;  // the items of :init
  std::string text;
};

// Adds to the cast the places that only a prior names.
StoryProblem write_problem(Story& story);

// "(probabilistic 0.7 (walk a b) 0.3 (drive a b))", rounded so that the chances sum to 1.
std::string choice_text(const std::vector<Weighted>& options);

}  // namespace lpf::text
