// Follows entities through a process: the text becomes a PPDDL problem and a trace of uncertain
// actions, and a filter says what most probably held after each sentence, given all of them.
//
//   Tracker tracker(parser, wordnet, read_weights(shipped("outcomes.tsv")));
//   Tracking tracking = tracker.track({{"Rain falls into the lake."}, {"rain"}}, method);
#pragma once

#include <memory>

#include "filters/methods/filter.hpp"
#include "filters/model/load.hpp"
#include "filters/text/process/translate.hpp"

namespace lpf::text {

inline constexpr std::size_t max_process_bytes = std::size_t{128} << 10;
inline constexpr std::size_t max_process_sentences = 200;
inline constexpr std::size_t max_process_entities = 50;

struct Tracking {
  Reading reading;
  Translation translation;
  std::vector<History> histories;  // one for each entity
};

// Threads can share one. The parser and WordNet must outlive it.
class Tracker {
 public:
  Tracker(const Parser& parser, const WordNet& wordnet, OutcomeWeights weights);

  // Throws InputError past the limits above, and whatever the filter throws.
  [[nodiscard]] Tracking track(const Process& process, const Method& method,
                               const FilterOptions& options = {}) const;

 private:
  const Parser& parser_;
  const WordNet& wordnet_;
  OutcomeWeights weights_;
  std::shared_ptr<const Domain> domain_;
};

}  // namespace lpf::text
