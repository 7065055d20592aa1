// What the text says about one entity at one moment, as a list of named cues. The chances of the
// outcomes are log-linear in these. Moment 0 is the start, and moment n is the nth sentence.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "filters/text/process/reading.hpp"

namespace lpf::text {

using Cues = std::vector<std::string>;

// For whether the entity is made, moved or destroyed, or at the start whether it exists.
Cues change_cues(const Reading& reading, std::size_t entity, std::size_t moment);

struct Candidate {
  std::string location;  // empty for a place that the text does not name
  Cues cues;
};

// Where the entity may be once it is present, made or moved; one for each noun phrase nearby.
std::vector<Candidate> place_candidates(const Reading& reading, std::size_t entity, std::size_t moment,
                                        Change change);

// Past three, one count is as good as another.
inline std::string few(std::size_t count) {
  return std::to_string(std::min<std::size_t>(count, 3));
}

inline Cues distinct(Cues cues) {
  std::ranges::sort(cues);
  cues.erase(std::unique(cues.begin(), cues.end()), cues.end());
  return cues;
}

inline void add_each(Cues& cues, const std::string& prefix, const std::vector<std::string>& endings) {
  for (const std::string& ending : endings) cues.push_back(prefix + ending);
}

}  // namespace lpf::text
