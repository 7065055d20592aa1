#include "filters/methods/exact/graph.hpp"

#include "filters/methods/disjoint_sets.hpp"

namespace lpf {
namespace {

constexpr std::uint32_t none = UINT32_MAX;

// Marks the latents that the marked ones and the evidence depend on.
std::vector<bool> ancestors(const Graph& graph, std::vector<bool> marked) {
  const auto mark = [&](std::size_t piece) {
    for (const std::uint32_t latent : graph.scopes[piece]) marked[latent] = true;
  };
  for (std::size_t piece = 0; piece < graph.pieces.size(); ++piece) {
    if (!graph.pieces[piece]->conditional) mark(piece);
  }
  for (std::size_t piece = graph.pieces.size(); piece-- > 0;) {
    if (graph.pieces[piece]->conditional && marked[graph.scopes[piece].back()]) mark(piece);
  }
  return marked;
}

}  // namespace

Parts::Parts(const Pieces& pieces, std::size_t latent_count)
    : pieces_(pieces), next_(pieces.list.size(), none), numbers_(latent_count, none) {
  DisjointSets sets;
  for (const Piece& piece : pieces.list) {
    for (const Latent latent : piece.scope) sets.join(piece.scope[0], latent);
  }
  std::vector<std::uint32_t> lasts(latent_count + 1, none);  // one more for the pieces with no scope
  for (std::uint32_t piece = 0; piece < next_.size(); ++piece) {
    const Scope& scope = pieces.list[piece].scope;
    std::uint32_t& last = lasts[scope.empty() ? latent_count : sets.find(scope[0])];
    (last == none ? firsts_.emplace_back() : next_[last]) = piece;
    last = piece;
  }
}

Graph Parts::take(std::size_t part, const std::vector<bool>& wanted) {
  std::size_t count = 0;
  for (std::uint32_t piece = firsts_[part]; piece != none; piece = next_[piece]) ++count;
  Graph graph;
  graph.pieces.reserve(count);
  graph.scopes.reserve(count);
  graph.latents.reserve(count);
  for (std::uint32_t piece = firsts_[part]; piece != none; piece = next_[piece]) {
    Scope& scope = graph.scopes.emplace_back(graph.pieces.emplace_back(&pieces_.list[piece])->scope);
    for (std::uint32_t& latent : scope) {
      if (numbers_[latent] == none) {
        numbers_[latent] = graph.latents.size();
        graph.latents.push_back(latent);
      }
      latent = numbers_[latent];
    }
  }
  graph.sizes.reserve(graph.latents.size());
  graph.options.reserve(graph.latents.size());
  for (const Latent latent : graph.latents) {
    graph.sizes.push_back(pieces_.size(latent));
    graph.options.push_back(std::max(1U, pieces_.options(latent)));
    graph.wanted.push_back(latent < wanted.size() && wanted[latent]);
  }
  return graph;
}

std::vector<std::uint32_t> loose_latents(const Graph& graph) {
  const std::vector<bool> tied = ancestors(graph, std::vector<bool>(graph.latents.size()));
  std::vector<std::uint32_t> loose;
  for (std::uint32_t latent = 0; latent < tied.size(); ++latent) {
    if (graph.wanted[latent] && !tied[latent]) loose.push_back(latent);
  }
  return loose;
}

Graph subgraph(const Graph& graph, std::span<const std::uint32_t> loose, bool others) {
  std::vector<bool> wanted(graph.latents.size());
  if (others) {
    wanted = graph.wanted;
    for (const std::uint32_t latent : loose_latents(graph)) wanted[latent] = false;
  }
  for (const std::uint32_t latent : loose) wanted[latent] = true;
  const std::vector<bool> needed = ancestors(graph, wanted);
  Graph part;
  std::vector<std::uint32_t> number(needed.size());
  for (std::uint32_t latent = 0; latent < needed.size(); ++latent) {
    if (!needed[latent]) continue;
    number[latent] = part.latents.size();
    part.latents.push_back(graph.latents[latent]);
    part.sizes.push_back(graph.sizes[latent]);
    part.options.push_back(graph.options[latent]);
    part.wanted.push_back(wanted[latent]);
  }
  for (std::size_t piece = 0; piece < graph.pieces.size(); ++piece) {
    if (graph.pieces[piece]->conditional && !needed[graph.scopes[piece].back()]) continue;
    part.pieces.push_back(graph.pieces[piece]);
    for (std::uint32_t& latent : part.scopes.emplace_back(graph.scopes[piece])) latent = number[latent];
  }
  return part;
}

}  // namespace lpf
