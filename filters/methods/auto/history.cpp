#include "filters/methods/auto/history.hpp"

#include <numeric>

namespace lpf {

std::span<const Kernel::Entry> History::entries(Latent latent) const {
  const Factor& factor = *layout_.source[latent];
  return factor.kernel->lookup([&](std::uint32_t parent) {
    return factor.kernel->parents[parent].class_of(values[factor.parents[parent]]);
  });
}

double History::weight(const Factor& term) {
  if (term.child != no_latent) {
    const auto found = entries(term.child);
    const auto entry = std::ranges::find(found, values[term.child], &Kernel::Entry::value);
    return entry == found.end() ? 0 : entry->weight;
  }
  const Kernel& kernel = *term.kernel;
  offsets_.clear();
  chances_.clear();
  for (std::size_t i = 0; i < term.parents.size(); ++i) {
    const Kernel::Parent& parent = kernel.parents[i];
    const std::size_t offset = offsets_.emplace_back(chances_.size());
    for (std::uint32_t kind = 0; kind < parent.classes; ++kind) chances_.push_back(0);
    if (is_summed_[term.parents[i]]) {
      for (const auto& [value, chance] : entries(term.parents[i]))
        chances_[offset + parent.class_of(value)] += chance;
    } else {
      chances_[offset + parent.class_of(values[term.parents[i]])] = 1;
    }
  }
  worth_.resize(std::max(worth_.size(), kernel.nodes.size()));
  for (std::size_t at = 0; at < kernel.nodes.size(); ++at) {
    const Kernel::Node& node = kernel.nodes[at];
    double worth = 0;
    for (std::size_t i = 0; i < node.count; ++i) {
      worth += node.parent == Kernel::leaf
                   ? kernel.entries[node.first + i].weight
                   : chances_[offsets_[node.parent] + i] * worth_[kernel.edges[node.first + i]];
    }
    worth_[at] = worth;
  }
  return worth_[kernel.root()];
}

Values History::read(std::span<const Latent> wanted, Random& random) {
  Values found;
  for (const Latent latent : wanted) {
    if (layout_.is_noise[latent]) {
      is_summed_[latent] = false;
      const std::span<const Kernel::Entry> options = entries(latent);
      std::vector<double> weights;
      for (const auto& [value, chance] : options) {
        values[latent] = value;
        weights.push_back(chance * weight(*layout_.terms[layout_.terms_of[latent][0]].factor));
      }
      values[latent] =
          options[random.pick(weights, std::accumulate(weights.begin(), weights.end(), 0.0))].value;
    }
    found.push_back(values[latent]);
  }
  for (const Latent latent : wanted) is_summed_[latent] = layout_.is_noise[latent];
  return found;
}

}  // namespace lpf
