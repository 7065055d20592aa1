// Orders in which to eliminate latents. No one of them wins on all models, so several are costed.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "filters/methods/exact/pieces.hpp"

namespace lpf {

// Pieces that share latents, with those latents numbered from 0.
struct Graph {
  std::vector<const Piece*> pieces;  // in order of time
  std::vector<Scope> scopes;
  std::vector<Latent> latents;
  std::vector<double> options;
};

std::vector<Graph> connected_graphs(const Pieces& pieces, std::size_t latent_count);

using Order = std::vector<std::uint32_t>;

// Each latent goes after its last use. This is the filter over explicit states, where they are few.
Order time_order(const Graph& graph);

enum class Greed { least_fill, least_size };

// Gives up once it has taken `effort` steps, or the tables are hopelessly wide.
std::optional<Order> greedy_order(const Graph& graph, Greed greed, double effort);

}  // namespace lpf
