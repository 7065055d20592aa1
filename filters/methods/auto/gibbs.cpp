#include "filters/methods/auto/gibbs.hpp"

#include <bitset>
#include <cmath>
#include <numeric>

#include "filters/logic/hash.hpp"
#include "filters/logic/weight.hpp"

namespace lpf {
namespace {

constexpr double fading_share = 0.55;
constexpr double discarded_share = 0.6;
constexpr double first_power = 0.2;

// The latents that a term read when last evaluated, hashed. It does not depend on any others.
using Reads = std::bitset<512>;

std::size_t bit_of(Latent latent) {
  return mix(latent, 0) >> 55;
}

class Chain {
 public:
  Chain(const Strands& layout, const Latents& latents, Random random)
      : layout_(layout),
        latents_(latents),
        random_(random),
        values_(latents.count()),
        reads_(layout.terms.size()) {}

  // With power 0 only what is possible counts, which finds a first history.
  bool sweep(double power) {
    power_ = power;
    for (std::uint32_t strand = 0; strand < layout_.strands.size(); ++strand) {
      if (!redraw(strand)) return false;
    }
    for (std::uint32_t term = 0; power == 0 && term < reads_.size(); ++term) refresh(term);
    return true;
  }

  Values read(std::span<const Latent> wanted) {
    settled_.assign(values_.size(), false);
    for (const Strands::Term& term : layout_.terms) {
      for (const Latent parent :
           term.factor->child == no_latent ? std::span(term.factor->parents) : std::span<const Latent>()) {
        if (layout_.is_noise[parent] && std::ranges::binary_search(wanted, parent))
          draw_noise(parent, *term.factor);
      }
    }
    settled_.clear();
    Values found;
    for (const Latent latent : wanted) found.push_back(values_[latent]);
    return found;
  }

 private:
  std::span<const Kernel::Entry> entries(const Factor& factor) {
    return factor.kernel->lookup([&](std::uint32_t parent) { return class_now(factor, parent); });
  }

  std::uint32_t class_now(const Factor& factor, std::uint32_t parent) {
    const Latent latent = factor.parents[parent];
    if (reading_ != nullptr) reading_->set(bit_of(latent));
    return factor.kernel->parents[parent].class_of(values_[latent]);
  }

  double evaluate(const Factor& factor) {
    if (factor.child != no_latent) {
      if (reading_ != nullptr) reading_->set(bit_of(factor.child));
      const auto found = entries(factor);
      const auto entry = std::ranges::find(found, values_[factor.child], &Kernel::Entry::value);
      return entry == found.end() ? 0 : entry->weight;
    }
    const Kernel& kernel = *factor.kernel;
    offsets_.clear();
    chances_.clear();
    for (std::uint32_t parent = 0; parent < factor.parents.size(); ++parent) {
      const Latent latent = factor.parents[parent];
      const std::size_t offset = offsets_.emplace_back(chances_.size());
      for (std::uint32_t kind = 0; kind < kernel.parents[parent].classes; ++kind) chances_.push_back(0);
      if (layout_.is_noise[latent] && (settled_.empty() || !settled_[latent])) {
        for (const auto& [value, weight] : entries(*layout_.source[latent]))
          chances_[offset + kernel.parents[parent].class_of(value)] += weight;
      } else {
        chances_[offset + class_now(factor, parent)] = 1;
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

  void refresh(std::uint32_t term) {
    reading_ = &reads_[term].reset();
    evaluate(*layout_.terms[term].factor);
    reading_ = nullptr;
  }

  void draw_noise(Latent latent, const Factor& evidence) {
    settled_[latent] = true;
    std::vector<double> weights(latents_[latent].size);
    for (const auto& [value, weight] : entries(*layout_.source[latent])) {
      values_[latent] = value;
      weights[value] = weight * evaluate(evidence);
    }
    values_[latent] = pick(weights);
  }

  std::uint32_t pick(std::span<const double> weights) {
    return random_.pick(weights, std::accumulate(weights.begin(), weights.end(), 0.0));
  }

  // Multiplies in the terms of one latent, all but the links of its own strand, and normalises.
  bool weigh(std::uint32_t strand, Latent latent, Latent next, std::span<double> chances) {
    active_.clear();
    const bool alone = layout_.strands[strand].size() == 1;
    for (const std::uint32_t term : std::span(layout_.terms_of[latent]).subspan(1)) {
      const bool matters =
          power_ == 0 ? layout_.terms[term].ruler == strand : !alone || reads_[term][bit_of(latent)];
      if (matters && (next == no_latent || layout_.terms[term].factor->child != next))
        active_.push_back(term);
    }
    logs_.assign(chances.size(), -HUGE_VAL);
    for (std::uint32_t value = 0; value < chances.size(); ++value) {
      if (chances[value] == 0) continue;
      values_[latent] = value;
      std::array<Weight, 2> products{Weight(1), Weight(chances[value])};  // evidence, and the rest
      for (const std::uint32_t term : active_) {
        const Factor& factor = *layout_.terms[term].factor;
        products[factor.child == no_latent ? 0 : 1] *= Weight(evaluate(factor));
      }
      if (!products[0].zero()) logs_[value] = power_ * products[0].log() + products[1].log();
    }
    const double largest = std::ranges::max(logs_);
    if (std::isinf(largest)) return false;
    for (std::size_t value = 0; value < chances.size(); ++value) {
      chances[value] = std::isinf(logs_[value]) ? 0 : std::exp(std::max(logs_[value] - largest, -300.0));
    }
    return true;
  }

  // Forward filtering, backward sampling.
  bool redraw(std::uint32_t strand) {
    const std::vector<Latent>& members = layout_.strands[strand];
    const std::uint32_t old_value = values_[members[0]];
    filtered_.resize(std::max(filtered_.size(), members.size()));
    for (std::size_t i = 0; i < members.size(); ++i) {
      filtered_[i].assign(latents_[members[i]].size, 0);
      for (std::uint32_t before = 0; before < (i == 0 ? 1 : filtered_[i - 1].size()); ++before) {
        if (i > 0) values_[members[i - 1]] = before;
        for (const auto& [value, weight] : entries(*layout_.source[members[i]]))
          filtered_[i][value] += weight * (i == 0 ? 1 : filtered_[i - 1][before]);
      }
      if (!weigh(strand, members[i], i + 1 < members.size() ? members[i + 1] : no_latent, filtered_[i]))
        return false;
    }
    for (std::size_t i = members.size(); i-- > 0;) {
      for (std::uint32_t value = 0; i + 1 < members.size() && value < filtered_[i].size(); ++value) {
        values_[members[i]] = value;
        filtered_[i][value] *= evaluate(*layout_.source[members[i + 1]]);
      }
      values_[members[i]] = pick(filtered_[i]);
    }
    if (members.size() == 1 && values_[members[0]] == old_value) return true;
    for (const Latent member : members) {
      for (const std::uint32_t term : layout_.terms_of[member]) {
        if (members.size() > 1 || reads_[term][bit_of(member)]) refresh(term);
      }
    }
    return true;
  }

  const Strands& layout_;
  const Latents& latents_;
  Random random_;
  double power_ = 0;
  std::vector<std::uint32_t> values_;  // by latent
  std::vector<Reads> reads_;           // by term
  Reads* reading_ = nullptr;
  std::vector<bool> settled_;  // noise that has been given a value, while a history is read out

  std::vector<std::vector<double>> filtered_;
  std::vector<std::uint32_t> active_;
  std::vector<double> logs_;
  std::vector<std::size_t> offsets_;
  std::vector<double> chances_;
  std::vector<double> worth_;
};

}  // namespace

std::vector<Values> sample_histories(const Strands& strands, const Latents& latents,
                                     std::span<const Latent> wanted, std::size_t sweeps, Random random,
                                     const Limits& limits) {
  Chain chain(strands, latents, random);
  std::vector<Values> samples;
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    limits.check_time();
    const double done = static_cast<double>(sweep) / static_cast<double>(sweeps);
    if (!chain.sweep(sweep == 0 ? 0 : std::min(1.0, std::lerp(first_power, 1.0, done / fading_share))))
      return {};
    if (done >= discarded_share) samples.push_back(chain.read(wanted));
  }
  return samples;
}

}  // namespace lpf
