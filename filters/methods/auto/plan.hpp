// What to sample. The world falls into parts that never interact, and only those too hard for
// elimination get particles. Within such a part, a few hubs are sampled if that leaves the rest in
// small clusters, which each particle then holds exactly.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <optional>
#include <span>
#include <vector>

#include "filters/methods/disjoint_sets.hpp"
#include "filters/methods/network/kernel.hpp"

namespace lpf {

struct Plan {
  static constexpr std::uint32_t exact_part = 0;
  static constexpr std::uint32_t unplanned = UINT32_MAX;

  std::uint32_t sampled_parts = 0;  // numbered from 1
  bool one_part = false;            // everything is in part 1
  std::vector<std::uint32_t> part;  // by slot
  std::vector<bool> sampled;        // by slot
  bool sample_unplanned = false;

  [[nodiscard]] bool samples(Slot slot) const {
    if (slot == no_slot) return true;
    return slot < part.size() && part[slot] != unplanned ? sampled[slot] : sample_unplanned;
  }

  [[nodiscard]] std::uint32_t part_of(Slot slot) const { return one_part ? 1 : part[slot]; }

  // The part of each factor; nothing if some factor joins two parts. New slots join their neighbours.
  std::optional<std::vector<std::uint32_t>> route(std::span<const Factor> factors, const Latents& latents);
};

// Which slots meet in factors, gathered over a whole trace in bounded memory.
class Survey {
 public:
  void add(std::span<const Factor> factors, const Latents& latents);
  // For queries, which tie parts together but should not shape the clusters.
  void connect(std::span<const Factor> factors, const Latents& latents);

  // Each part that holds a `hard` slot is sampled. Slots that are `always_sampled` join no cluster.
  Plan plan(std::span<const Slot> hard, const std::vector<bool>& always_sampled, bool one_part);

 private:
  double choose_clusters(std::span<const Slot> slots, double max_bits, std::vector<bool>& sampled) const;

  DisjointSets parts_;
  std::vector<std::uint32_t> sizes_;  // by slot; 0 if unseen
  absl::flat_hash_set<Values> known_;
  std::vector<std::vector<std::uint32_t>> meetings_of_;  // by slot
  std::vector<std::size_t> degrees_;
};

}  // namespace lpf
