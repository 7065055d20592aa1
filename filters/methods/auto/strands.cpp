#include "filters/methods/auto/strands.hpp"

#include <absl/container/flat_hash_map.h>

#include <map>

namespace lpf {
namespace {

// The parents that decide which values of the child are possible at all.
Values hard_parents(const Kernel& kernel) {
  std::map<Values, std::uint32_t> patterns;
  std::vector<std::uint32_t> pattern_of;
  Values hard;
  for (const Kernel::Node& node : kernel.nodes) {
    Values key{node.parent};
    for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
      key.push_back(node.parent == Kernel::leaf ? kernel.entries[i].value : pattern_of[kernel.edges[i]]);
    }
    if (node.parent == Kernel::leaf) std::sort(key.begin() + 1, key.end());
    const bool soft =
        node.parent != Kernel::leaf && std::count(key.begin() + 1, key.end(), key[1]) == node.count;
    if (!soft && node.parent != Kernel::leaf && !std::ranges::contains(hard, node.parent))
      hard.push_back(node.parent);
    pattern_of.push_back(soft ? key[1] : patterns.try_emplace(key, patterns.size()).first->second);
  }
  return hard;
}

class Layout {
 public:
  Layout(std::span<const Factor* const> factors, const Latents& latents)
      : factors_(factors), latents_(latents), strand_of_(latents.count(), Strands::none) {
    made_.source.resize(latents.count());
    made_.is_noise.resize(latents.count());
    made_.terms_of.resize(latents.count());
  }

  std::optional<Strands> find() {
    find_noise();
    for (const Factor* factor : factors_) {
      if (factor->child == no_latent || !made_.is_noise[factor->child]) add_term(*factor);
    }
    for (const Factor* factor : factors_) {
      if (factor->child != no_latent && !made_.is_noise[factor->child]) place(*factor);
    }
    for (Strands::Term& term : made_.terms) {
      if (term.factor->child != no_latent) term.ruler = strand_of_[term.factor->child];
      if (!find_ruler(*term.factor, term.ruler)) return std::nullopt;
    }
    return std::move(made_);
  }

 private:
  void find_noise() {
    std::vector<std::uint32_t> readers(latents_.count());
    for (const Factor* factor : factors_) {
      if (factor->child != no_latent) made_.source[factor->child] = factor;
      for (const Latent parent : factor->parents)
        made_.is_noise[parent] = ++readers[parent] == 1 && factor->child == no_latent;
    }
  }

  void add_term(const Factor& factor) {
    const auto term = static_cast<std::uint32_t>(made_.terms.size());
    made_.terms.push_back({&factor});
    const auto touch = [&](Latent latent) {
      std::vector<std::uint32_t>& terms = made_.terms_of[latent];
      if (!terms.empty() && terms.back() == term) return;
      terms.push_back(term);
      made_.cost += latents_[latent].size > 2 ? latents_[latent].size : 0.25;
    };
    if (factor.child != no_latent) touch(factor.child);
    for (const Latent parent : factor.parents) {
      if (made_.is_noise[parent]) {
        made_.terms_of[parent] = {term};
        std::ranges::for_each(made_.source[parent]->parents, touch);
      } else {
        touch(parent);
      }
    }
  }

  // A latent extends its parent's strand if its own kernel is the only term between it and that strand.
  void place(const Factor& factor) {
    const Latent latent = factor.child;
    const auto* const before = std::ranges::find_if(factor.parents, [&](Latent parent) {
      return latents_[parent].slot == latents_[latent].slot &&
             made_.strands[strand_of_[parent]].back() == parent;
    });
    std::uint32_t strand = before == factor.parents.end() ? Strands::none : strand_of_[*before];
    const std::vector<std::uint32_t>& terms = made_.terms_of[latent];
    for (std::size_t i = 0; strand != Strands::none && i < terms.size(); ++i) {
      const auto members = members_in_.find({terms[i], strand});
      if ((members == members_in_.end() ? 0 : members->second) > (i == 0 ? 1 : 0)) strand = Strands::none;
    }
    if (strand == Strands::none) {
      strand = made_.strands.size();
      made_.strands.emplace_back();
    }
    made_.strands[strand_of_[latent] = strand].push_back(latent);
    for (const std::uint32_t term : terms) ++members_in_[{term, strand}];
  }

  bool find_ruler(const Factor& factor, std::uint32_t& ruler) {
    const auto [entry, added] = hard_.try_emplace(factor.kernel);
    if (added) entry->second = hard_parents(*factor.kernel);
    for (const std::uint32_t index : Values(entry->second)) {
      const Latent parent = factor.parents[index];
      if (made_.is_noise[parent]) {
        if (!find_ruler(*made_.source[parent], ruler)) return false;
      } else {
        if (ruler != Strands::none && ruler != strand_of_[parent]) return false;
        ruler = strand_of_[parent];
      }
    }
    return true;
  }

  std::span<const Factor* const> factors_;
  const Latents& latents_;
  Strands made_;
  std::vector<std::uint32_t> strand_of_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, int> members_in_;  // by term and strand
  absl::flat_hash_map<const Kernel*, Values> hard_;
};

}  // namespace

std::optional<Strands> Strands::find(std::span<const Factor* const> factors, const Latents& latents) {
  return Layout(factors, latents).find();
}

}  // namespace lpf
