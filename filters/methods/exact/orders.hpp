// Orders in which to eliminate latents. No one of them wins on all models, so several are costed.
#pragma once

#include <optional>
#include <vector>

#include "filters/methods/exact/graph.hpp"

namespace lpf {

using Order = std::vector<std::uint32_t>;

// Each latent goes after its last use. This is the filter over explicit states, where they are few.
Order time_order(const Graph& graph);

enum class Greed { least_fill, least_size };

// Gives up once it has taken `effort` steps, or the tables are hopelessly wide. Any `noise` but 0 seeds
// a slight disturbance of the choices.
std::optional<Order> greedy_order(const Graph& graph, Greed greed, std::uint64_t noise, double effort);

}  // namespace lpf
