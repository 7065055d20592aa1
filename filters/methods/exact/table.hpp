// A weighted relation on latents. Only rows of positive weight are stored, which is how elimination
// gains from determinism.
#pragma once

#include <absl/container/inlined_vector.h>

#include <vector>

#include "filters/logic/weight.hpp"
#include "filters/methods/network/latents.hpp"
#include "filters/methods/row_index.hpp"

namespace lpf {

using Scope = absl::InlinedVector<Latent, 6>;

// Thrown when the work or the memory allowed for one attempt is spent.
struct OverBudget {
  bool memory = false;
};

struct Table {
  Scope scope;
  absl::InlinedVector<Field, 6> fields;  // one for each latent of the scope
  std::size_t words = 1;
  std::vector<std::uint64_t> rows;
  std::vector<Weight> weights;

  Table() = default;
  Table(Scope latents_in, const Latents& latents) : scope(std::move(latents_in)) {
    RowLayout layout;
    for (const Latent latent : scope) fields.push_back(layout.claim(latents[latent].size));
    words = layout.words();
  }

  [[nodiscard]] std::size_t size() const { return weights.size(); }
  [[nodiscard]] const std::uint64_t* row(std::size_t index) const { return rows.data() + index * words; }
  [[nodiscard]] double bytes() const {
    return 8.0 * static_cast<double>(rows.capacity() + 2 * weights.capacity());
  }
  [[nodiscard]] const Field* field(Latent latent) const {
    const auto* const found = std::ranges::find(scope, latent);
    return found == scope.end() ? nullptr : &fields[found - scope.begin()];
  }

  void add(std::span<const std::uint32_t> values, Weight weight) {
    rows.resize(rows.size() + words);
    for (std::size_t i = 0; i < values.size(); ++i) fields[i].add(&rows[rows.size() - words], values[i]);
    weights.push_back(weight);
  }
};

}  // namespace lpf
