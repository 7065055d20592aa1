#include "filters/methods/auto/plan.hpp"

#include <cmath>

namespace lpf {
namespace {

Values members_of(const Factor& factor) {
  Values members(factor.parents.begin(), factor.parents.end());
  if (factor.child != no_latent) members.push_back(factor.child);
  return members;
}

DisjointSets connected_latents(std::span<const Factor> factors) {
  DisjointSets sets;
  for (const Factor& factor : factors) {
    const Values members = members_of(factor);
    for (const Latent latent : members) sets.join(members[0], latent);
  }
  return sets;
}

// Calls visit(set, slot) for each use of a latent that has a slot.
template <typename Visit>
void for_slots(std::span<const Factor> factors, const Latents& latents, DisjointSets& sets,
               const Visit& visit) {
  for (const Factor& factor : factors) {
    for (const Latent latent : members_of(factor)) {
      if (latents[latent].slot != no_slot) visit(sets.find(latent), latents[latent].slot);
    }
  }
}

}  // namespace

std::optional<std::vector<std::uint32_t>> Plan::route(std::span<const Factor> factors,
                                                      const Latents& latents) {
  std::vector<std::uint32_t> routes(factors.size(), one_part ? 1 : exact_part);
  if (one_part || sampled_parts == 0) return routes;
  DisjointSets sets = connected_latents(factors);
  std::vector<std::uint32_t> part_of_set(latents.count(), unplanned);
  bool spans = false;
  for_slots(factors, latents, sets, [&](std::uint32_t set, Slot slot) {
    if (slot >= part.size() || part[slot] == unplanned) return;
    spans = spans || (part_of_set[set] != unplanned && part_of_set[set] != part[slot]);
    part_of_set[set] = part[slot];
  });
  std::ranges::replace(part_of_set, unplanned, exact_part);
  for_slots(factors, latents, sets, [&](std::uint32_t set, Slot slot) {
    part.resize(std::max<std::size_t>(part.size(), slot + 1), unplanned);
    sampled.resize(part.size());
    sampled[slot] = samples(slot);
    spans = spans || (part[slot] != unplanned && part[slot] != part_of_set[set]);
    part[slot] = part_of_set[set];
  });
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (const Values members = members_of(factors[i]); !members.empty())
      routes[i] = part_of_set[sets.find(members[0])];
  }
  return spans ? std::nullopt : std::optional(routes);
}

void Survey::connect(std::span<const Factor> factors, const Latents& latents) {
  DisjointSets sets = connected_latents(factors);
  std::vector<Slot> slot_of_set(latents.count(), no_slot);
  for_slots(factors, latents, sets, [&](std::uint32_t set, Slot slot) {
    if (slot_of_set[set] == no_slot) slot_of_set[set] = slot;
    parts_.join(slot_of_set[set], slot);
  });
}

void Survey::add(std::span<const Factor> factors, const Latents& latents) {
  connect(factors, latents);
  for (const Factor& factor : factors) {
    Values meeting;
    for (const Latent latent : members_of(factor)) {
      const Slot slot = latents[latent].slot;
      if (slot == no_slot) continue;
      sizes_.resize(std::max<std::size_t>(sizes_.size(), slot + 1));
      sizes_[slot] = std::max(sizes_[slot], latents[latent].size);
      meeting.push_back(slot);
    }
    std::ranges::sort(meeting);
    meeting.erase(std::ranges::unique(meeting).begin(), meeting.end());
    meetings_of_.resize(sizes_.size());
    degrees_.resize(sizes_.size());
    if (meeting.size() < 2 || !known_.insert(meeting).second) continue;
    for (const Slot slot : meeting) {
      meetings_of_[slot].push_back(known_.size() - 1);
      degrees_[slot] += meeting.size() - 1;
    }
  }
}

// Slots come with the least connected first, and each stays exact if its cluster is still small enough.
// Returns the share of the state's bits that stays exact.
double Survey::choose_clusters(std::span<const Slot> slots, double max_bits,
                               std::vector<bool>& sampled) const {
  DisjointSets clusters;
  absl::flat_hash_map<Slot, double> bits;
  absl::flat_hash_map<std::uint32_t, Slot> exact_member;  // by meeting
  double exact_bits = 0;
  double all_bits = 1e-9;
  for (const Slot slot : slots) {
    Values neighbours;
    for (const std::uint32_t meeting : meetings_of_[slot]) {
      if (const auto member = exact_member.find(meeting); member != exact_member.end())
        neighbours.push_back(clusters.find(member->second));
    }
    std::ranges::sort(neighbours);
    neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
    const double own = std::log2(sizes_[slot]);
    double joined = own;
    for (const Slot neighbour : neighbours) joined += bits[neighbour];
    all_bits += own;
    sampled[slot] = joined > max_bits;
    if (sampled[slot]) continue;
    exact_bits += own;
    for (const Slot neighbour : neighbours) clusters.join(slot, neighbour);
    for (const std::uint32_t meeting : meetings_of_[slot]) exact_member[meeting] = slot;
    bits[clusters.find(slot)] = joined;
  }
  return exact_bits / all_bits;
}

Plan Survey::plan(std::span<const Slot> hard, const std::vector<bool>& always_sampled, bool one_part) {
  Plan plan{.one_part = one_part,
            .part = std::vector(sizes_.size(), Plan::unplanned),
            .sampled = std::vector(sizes_.size(), true)};
  absl::flat_hash_map<Slot, std::uint32_t> numbers;
  for (const Slot slot : hard) numbers.try_emplace(parts_.find(slot), numbers.size() + 1);
  plan.sampled_parts = one_part ? 1 : numbers.size();
  std::vector<std::vector<Slot>> slots_of(plan.sampled_parts + 1);
  for (Slot slot = 0; slot < sizes_.size(); ++slot) {
    if (sizes_[slot] == 0) continue;
    const auto number = numbers.find(parts_.find(slot));
    plan.part[slot] = one_part ? 1 : number == numbers.end() ? Plan::exact_part : number->second;
    if (!always_sampled[slot]) slots_of[plan.part[slot]].push_back(slot);
  }
  for (std::vector<Slot>& slots : std::span(slots_of).subspan(1)) {
    std::ranges::stable_sort(slots, {}, [&](Slot slot) { return degrees_[slot]; });
    // Clusters slow a particle down and keep equal ones from merging, so they must hold most of the
    // state to be worth it. Of those that do, the smallest are taken unless larger ones hold much more.
    double best_share = 0.45;
    double best_bits = -1;
    for (const double max_bits : {2.0, 4.0, 6.0, 8.0, 10.0}) {
      if (const double share = choose_clusters(slots, max_bits, plan.sampled); share > best_share + 0.15) {
        best_share = share;
        best_bits = max_bits;
      }
    }
    plan.sample_unplanned = choose_clusters(slots, best_bits, plan.sampled) == 0;
  }
  return plan;
}

}  // namespace lpf
