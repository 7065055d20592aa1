#include "filters/methods/network/latents.hpp"

#include <algorithm>

namespace lpf {

Latent Latents::add(std::uint32_t size, Slot slot) {
  if (free_.empty()) {
    free_.push_back(infos_.size());
    infos_.emplace_back();
  }
  const Latent latent = free_.back();
  free_.pop_back();
  infos_[latent].size = size;
  infos_[latent].slot = slot;
  return latent;
}

void Latents::release(Latent latent) {
  Info& info = infos_[latent];
  info.size = info.excluded_count = 0;
  info.atoms.clear();
  info.excluded.clear();
  free_.push_back(latent);
}

Literal Latents::settle(Literal literal) const {
  if (literal.constant()) return literal;
  const Info& info = infos_[literal.latent];
  const auto values = sets[literal.set];
  std::size_t inside = values.size();
  if (info.excluded_count > 0)
    inside -= std::ranges::count_if(values, [&](auto value) -> bool { return info.excluded[value]; });
  if (inside == 0) return {.negated = literal.negated};
  return inside == info.size - info.excluded_count ? Literal{.negated = !literal.negated} : literal;
}

double Latents::probability(Literal literal, std::span<const double> marginal) const {
  if (literal.constant()) return literal.negated ? 1 : 0;
  const auto values = sets[literal.set];
  double inside = 0;
  for (const std::uint32_t value : values) inside += marginal[value];
  if (inside < 0.5) return literal.negated ? 1 - inside : inside;
  // Summing the smaller side keeps the digits of a rare event, and makes a sure one exactly 1.
  double outside = 0;
  for (std::uint32_t value = 0; value < marginal.size(); ++value) {
    outside += std::ranges::binary_search(values, value) ? 0 : marginal[value];
  }
  return literal.negated ? outside : 1 - outside;
}

std::vector<bool> Latents::living() const {
  std::vector<bool> marks(infos_.size());
  for (Latent latent = 0; latent < marks.size(); ++latent) marks[latent] = infos_[latent].holders > 0;
  return marks;
}

void Latents::assume(Literal literal) {
  Info& info = infos_[literal.latent];
  info.excluded.resize(info.size);
  const auto values = sets[literal.set];
  const auto exclude = [&](std::uint32_t value) {
    info.excluded_count += info.excluded[value] ? 0 : 1;
    info.excluded[value] = true;
  };
  if (literal.negated) std::ranges::for_each(values, exclude);
  for (std::uint32_t value = 0; !literal.negated && value < info.size; ++value) {
    if (!std::ranges::binary_search(values, value)) exclude(value);
  }
}

Literal Latents::conjoin(std::span<const Literal> literals) {
  Values ruled_out;
  for (const Literal& literal : literals) {
    if (literal.negated) std::ranges::copy(sets[literal.set], std::back_inserter(ruled_out));
  }
  std::ranges::sort(ruled_out);
  ruled_out.erase(std::ranges::unique(ruled_out).begin(), ruled_out.end());
  const auto positive = std::ranges::find(literals, false, &Literal::negated);
  if (positive == literals.end()) return settle({literals[0].latent, sets.intern(ruled_out), true});
  Values kept;
  std::ranges::set_difference(sets[positive->set], ruled_out, std::back_inserter(kept));
  for (const Literal& literal : std::span(positive + 1, literals.end())) {
    if (literal.negated) continue;
    Values common;
    std::ranges::set_intersection(kept, sets[literal.set], std::back_inserter(common));
    kept = std::move(common);
  }
  return settle({literals[0].latent, sets.intern(kept), false});
}

}  // namespace lpf
