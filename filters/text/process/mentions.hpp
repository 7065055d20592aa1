// Finds where a text speaks of the entities that the user has named.
#pragma once

#include <span>

#include "filters/text/process/reading.hpp"

namespace lpf::text {

std::vector<Participant> find_participants(std::span<const std::string> entities,
                                           std::span<const Words> sentences, const WordNet& wordnet);

}  // namespace lpf::text
