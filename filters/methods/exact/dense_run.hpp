// Carries out a schedule on tensors, two at a time.
#pragma once

#include <optional>

#include "filters/methods/exact/elimination.hpp"
#include "filters/methods/exact/schedule.hpp"
#include "filters/methods/exact/tensor.hpp"

namespace lpf {

// A piece's tensor depends only on its kernel and on the values of its fixed latents, so steps share it.
using KernelTensors = absl::flat_hash_map<std::pair<const Kernel*, Values>, Tensor>;

// Returns the graph's weight and, unless that is 0, adds the marginals of its wanted latents.
// Throws OverBudget if memory or the range of doubles runs out.
Weight run_dense(const Pieces& pieces, const Graph& graph, const Schedule& schedule, const Limits& limits,
                 KernelTensors& shared, Marginals& marginals);

// What is left after a schedule that keeps some latents; nothing if memory or the range of doubles runs out.
std::optional<std::vector<Table>> condense_dense(const Latents& latents, const Pieces& pieces,
                                                 const Graph& graph, const Schedule& schedule,
                                                 const Limits& limits, KernelTensors& shared);

}  // namespace lpf
