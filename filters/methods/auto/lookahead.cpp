#include "filters/methods/auto/lookahead.hpp"

#include <cmath>
#include <numeric>

namespace lpf {
namespace {

constexpr int sweeps = 2;

// Loops make the messages too sure. A particle that they wrongly write off returns with a huge weight.
constexpr float trust = 0.75;

// Messages never reach 0, so that one can be divided out of a product again.
constexpr double least_message = 1e-30;
constexpr double least_product = 1e-200;

void rescale(std::span<double> values, double least) {
  const double largest = std::ranges::max(values);
  for (double& value : values) value = largest > 0 ? std::max(value / largest, least) : 1;
}

Outlook to_outlook(std::span<const double> values) {
  if (std::ranges::min(values) > 0.9) return {};
  Outlook outlook(values.size());
  std::ranges::transform(values, outlook.begin(), [](double value) {
    return std::pow(static_cast<float>(std::max(value, least_message)), trust);
  });
  return outlook;
}

class Propagation {
 public:
  Propagation(std::span<const Factor* const> factors, const Latents& latents)
      : factors_(factors), starts_(latents.count(), SIZE_MAX) {
    std::size_t size = 0;
    const auto place = [&](Latent latent) {
      if (latent != no_latent && starts_[latent] == SIZE_MAX)
        starts_[latent] = std::exchange(size, size + latents[latent].size);
    };
    for (const Factor* factor : factors) {
      first_message_.push_back(messages_.size());
      for (const Kernel::Parent& parent : factor->kernel->parents)
        messages_.resize(messages_.size() + parent.classes, 1);
      std::ranges::for_each(factor->parents, place);
      place(factor->child);
    }
    from_past_.assign(size, 1);
    from_future_.assign(size, 1);
  }

  std::vector<FactorOutlook> run() {
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (std::size_t index = 0; index < factors_.size(); ++index) pass_forward(index);
      for (std::size_t index = factors_.size(); index-- > 0;) pass_back(index);
    }
    std::ranges::fill(from_future_, 1);
    std::vector<FactorOutlook> outlooks(factors_.size());
    for (std::size_t index = factors_.size(); index-- > 0;) {
      const Factor& factor = *factors_[index];
      if (factor.child != no_latent)
        outlooks[index].child = to_outlook(of(from_future_, factor.child, factor.kernel->child_size));
      const double* message = messages_.data() + first_message_[index];
      for (std::size_t i = 0; i < factor.parents.size(); ++i) {
        const Kernel::Parent& parent = factor.kernel->parents[i];
        outlooks[index].parents.push_back(to_outlook(of(from_future_, factor.parents[i], parent.size)));
        multiply(factor.parents[i], parent, message);
        message += parent.classes;
      }
    }
    return outlooks;
  }

 private:
  std::span<double> of(std::vector<double>& values, Latent latent, std::size_t size) const {
    return {&values[starts_[latent]], size};
  }

  void multiply(Latent latent, const Kernel::Parent& parent, const double* by_class) {
    const std::span<double> future = of(from_future_, latent, parent.size);
    for (const auto& [value, kind] : parent.listed) future[value] *= by_class[kind] / by_class[0];
    rescale(future, least_product);
  }

  // What all other factors say of each parent's classes, and from that the chance of reaching each node.
  void descend(std::size_t index) {
    const Factor& factor = *factors_[index];
    const Kernel& kernel = *factor.kernel;
    offsets_.clear();
    chances_.clear();
    for (std::size_t i = 0; i < factor.parents.size(); ++i) {
      const Kernel::Parent& parent = kernel.parents[i];
      offsets_.push_back(chances_.size());
      chances_.resize(chances_.size() + parent.classes);
      const std::span<double> chances(&chances_[offsets_[i]], parent.classes);
      auto listed = parent.listed.begin();
      for (std::size_t value = 0, at = starts_[factor.parents[i]]; value < parent.size; ++value, ++at) {
        chances[listed != parent.listed.end() && listed->first == value ? (listed++)->second : 0] +=
            from_past_[at] * from_future_[at];
      }
      for (std::size_t kind = 0; kind < parent.classes; ++kind)
        chances[kind] /= messages_[first_message_[index] + offsets_[i] + kind];
      const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
      for (double& chance : chances) chance /= sum;
    }
    reached_.assign(kernel.nodes.size(), 0);
    reached_.back() = 1;
    for (std::size_t at = kernel.nodes.size(); at-- > 0;) {
      const Kernel::Node& node = kernel.nodes[at];
      for (std::size_t kind = 0; node.parent != Kernel::leaf && kind < node.count; ++kind) {
        reached_[kernel.edges[node.first + kind]] += reached_[at] * chances_[offsets_[node.parent] + kind];
      }
    }
  }

  void pass_forward(std::size_t index) {
    const Factor& factor = *factors_[index];
    if (factor.child == no_latent) return;
    descend(index);
    const Kernel& kernel = *factor.kernel;
    const std::span<double> past = of(from_past_, factor.child, kernel.child_size);
    std::ranges::fill(past, 0);
    for (std::size_t at = 0; at < kernel.nodes.size(); ++at) {
      if (kernel.nodes[at].parent != Kernel::leaf) continue;
      for (const auto& [value, weight] : kernel.entries_of(kernel.nodes[at]))
        past[value] += reached_[at] * weight;
    }
    rescale(past, least_message);
  }

  void pass_back(std::size_t index) {
    const Factor& factor = *factors_[index];
    const Kernel& kernel = *factor.kernel;
    descend(index);
    worth_.assign(kernel.nodes.size(), 0);
    fresh_.assign(chances_.size(), 0);
    tested_.assign(factor.parents.size(), 0);
    for (std::size_t at = 0; at < kernel.nodes.size(); ++at) {
      const Kernel::Node& node = kernel.nodes[at];
      for (std::size_t i = 0; i < node.count; ++i) {
        if (node.parent == Kernel::leaf) {
          const auto& [value, weight] = kernel.entries[node.first + i];
          worth_[at] +=
              weight * (factor.child == no_latent ? 1 : from_future_[starts_[factor.child] + value]);
        } else {
          worth_[at] += chances_[offsets_[node.parent] + i] * worth_[kernel.edges[node.first + i]];
          fresh_[offsets_[node.parent] + i] += reached_[at] * worth_[kernel.edges[node.first + i]];
        }
      }
      if (node.parent != Kernel::leaf) tested_[node.parent] += reached_[at] * worth_[at];
    }
    for (std::size_t i = 0; i < factor.parents.size(); ++i) {
      // Paths that never test this parent count for all its classes alike; a tiny rest is rounding.
      const double untested = worth_.back() - tested_[i];
      const std::span<double> fresh(&fresh_[offsets_[i]], kernel.parents[i].classes);
      for (double& value : fresh) value += untested > 1e-13 * worth_.back() ? untested : 0;
      rescale(fresh, least_message);
      double* const message = &messages_[first_message_[index] + offsets_[i]];
      for (std::size_t kind = 0; kind < fresh.size(); ++kind) {
        const double old = std::exchange(message[kind], fresh[kind]);
        fresh[kind] /= old;
      }
      multiply(factor.parents[i], kernel.parents[i], fresh.data());
    }
  }

  std::span<const Factor* const> factors_;
  std::vector<std::size_t> starts_;  // by latent, into the next two
  std::vector<double> from_past_;
  std::vector<double> from_future_;
  std::vector<std::size_t> first_message_;  // by factor
  std::vector<double> messages_;            // to each class of each parent

  // Of the factor at hand.
  std::vector<std::size_t> offsets_;
  std::vector<double> chances_;
  std::vector<double> reached_;
  std::vector<double> worth_;
  std::vector<double> fresh_;
  std::vector<double> tested_;
};

}  // namespace

std::vector<FactorOutlook> look_ahead(std::span<const Factor* const> factors, const Latents& latents) {
  return Propagation(factors, latents).run();
}

}  // namespace lpf
