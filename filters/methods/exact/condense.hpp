// Sums out the past, so that a belief stays small however long the trace gets.
#pragma once

#include <optional>

#include "filters/methods/exact/elimination.hpp"

namespace lpf {

// Tables with the same weight for every setting of the living latents. Dead ones are summed out where that
// takes joins of at most `max_rows`. Nothing if a part takes more than `work`, or memory runs out.
std::optional<std::vector<Table>> condense(Latents& latents, std::span<const Table> tables,
                                           std::span<const Factor> factors, double max_rows, double work,
                                           const Limits& limits);

}  // namespace lpf
