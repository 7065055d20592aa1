// The pieces that one elimination works on.
#pragma once

#include <span>
#include <vector>

#include "filters/methods/exact/pieces.hpp"

namespace lpf {

// Its latents are numbered from 0.
struct Graph {
  std::vector<const Piece*> pieces;  // in order of time
  std::vector<Scope> scopes;
  std::vector<Latent> latents;
  std::vector<std::uint32_t> sizes;
  std::vector<double> options;
  std::vector<bool> wanted;
};

// The pieces in independent parts. There may be millions, so a part's graph is made only on demand.
class Parts {
 public:
  Parts(const Pieces& pieces, std::size_t latent_count);

  [[nodiscard]] std::size_t size() const { return firsts_.size(); }
  // Each part can be taken once.
  Graph take(std::size_t part, const std::vector<bool>& wanted);

 private:
  const Pieces& pieces_;
  std::vector<std::uint32_t> firsts_;   // pieces, by part
  std::vector<std::uint32_t> next_;     // by piece, in its part
  std::vector<std::uint32_t> numbers_;  // by latent, in its part
};

// The wanted latents that no evidence descends from.
std::vector<std::uint32_t> loose_latents(const Graph& graph);

// What the weight and the marginals of some loose latents depend on. With `others`, the wanted latents
// that are not loose stay wanted.
Graph subgraph(const Graph& graph, std::span<const std::uint32_t> loose, bool others);

}  // namespace lpf
