// The factors of a network made ready for elimination: those that cannot matter are dropped, evidence
// on single latents is pushed back through the kernels, and wide kernels become chains.
#pragma once

#include <span>
#include <vector>

#include "filters/methods/exact/table.hpp"
#include "filters/methods/network/kernel.hpp"

namespace lpf {

// A table, or a factor that is made into one only when its turn comes.
struct Piece {
  Scope scope;
  double rows = 0;              // for a factor, an estimate
  Latent function = no_latent;  // a latent whose value follows from the rest of the scope
  const Table* table = nullptr;
  const Factor* factor = nullptr;
  bool conditional = false;  // it is a distribution of the last latent of its scope, and so no evidence
};

class Pieces {
 public:
  // `wanted` marks the latents that will be asked about. All arguments must outlive this.
  Pieces(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
         std::vector<bool> wanted, double work);

  std::vector<Piece> list;  // in order of time
  Weight constant{1};

  [[nodiscard]] Table make_table(const Factor& factor) const;
  // How many values a latent can still take.
  [[nodiscard]] std::uint32_t options(Latent latent) const {
    return latent < unary_.size() && !unary_[latent].weights.empty() ? unary_[latent].options
                                                                     : latents_[latent].size;
  }
  [[nodiscard]] bool is_fixed(Latent latent) const { return options(latent) == 1; }
  [[nodiscard]] std::uint32_t fixed_value(Latent latent) const {
    return latent < unary_.size() ? unary_[latent].only : 0;
  }
  [[nodiscard]] bool has_open_child(const Factor& factor) const {
    return factor.child != no_latent && !is_fixed(factor.child);
  }
  [[nodiscard]] std::uint32_t size(Latent latent) const { return latents_[latent].size; }

 private:
  struct Unary {
    std::vector<Weight> weights;  // empty while all are 1
    std::uint32_t options = 0;
    std::uint32_t only = 0;  // the value, once there is one option
  };

  [[nodiscard]] bool allows(Latent latent, std::uint32_t value) const;
  bool absorb(const Factor& factor);
  void multiply(Latent latent, const Kernel::Parent& parent, std::span<const double> by_class);
  void add_factor(const Factor& factor);
  void add_chain(const Factor& factor);
  void add_table(Table table);
  void fill(const Factor& factor, std::size_t parent, std::uint32_t node, Values& values, Table& table) const;
  void add_entries(const Factor& factor, std::uint32_t leaf, Values& values, Table& table) const;
  [[nodiscard]] Scope scope_of(const Factor& factor) const;

  Latents& latents_;
  double work_;  // that chains may still take; a kernel left wide puts its part out of reach
  std::vector<Unary> unary_;
  std::vector<std::unique_ptr<Table>> made_;
};

}  // namespace lpf
