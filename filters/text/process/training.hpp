// Learns the chances of outcomes from labelled processes.
#pragma once

#include <span>
#include <string>

#include "filters/text/process/outcomes.hpp"

namespace lpf::text {

// Maximises the probability of the labelled histories given that every precondition held, which is
// the quantity that a filter later reports. The model is thus a conditional random field.
OutcomeWeights learn_weights(std::span<const LabelledProcess> stories, const Parser& parser,
                             const WordNet& wordnet);

// For people to read, as comment lines: how often each common verb makes, moves or destroys what it is said
// of.
std::string tabulate_verbs(std::span<const LabelledProcess> stories, const Parser& parser,
                           const WordNet& wordnet);

}  // namespace lpf::text
