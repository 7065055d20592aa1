// What one factor does to a particle, worked out once for all particles.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "filters/methods/network/kernel.hpp"

namespace lpf {

// The settings that a cluster of latents can have. With no latents there is one, the empty setting.
using Support = std::vector<Values>;

// A sparse matrix from a cluster's settings before to its settings after, for each context (what the
// particle's sampled parents say) and each value that the particle may draw.
struct Transition {
  struct Entry {
    std::uint32_t from;
    std::uint32_t to;
    double weight;
  };
  struct Branch {
    std::uint32_t value;
    std::uint32_t first;
    std::uint32_t end;
    bool identity;
  };

  const Support* from = nullptr;
  const Support* to = nullptr;
  std::vector<std::uint32_t> first_branch;  // by context, and past the last
  std::vector<Branch> branches;
  std::vector<Entry> entries;
  bool splits = false;  // some context has several branches
  bool weighs = false;  // the weights from some setting do not sum to 1

  [[nodiscard]] std::span<const Branch> branches_of(std::uint32_t context) const {
    return {branches.data() + first_branch[context], branches.data() + first_branch[context + 1]};
  }
  [[nodiscard]] std::span<const Entry> entries_of(const Branch& branch) const {
    return {entries.data() + branch.first, entries.data() + branch.end};
  }
};

class Transitions {
 public:
  using Outcomes =
      absl::FunctionRef<std::span<const Kernel::Entry>(std::uint32_t context, const Values& setting)>;

  struct Shape {
    const Support* from;
    const void* source;  // with `reading`, tells apart the functions that give the outcomes
    Values reading;
    Values kept;       // the members that stay
    bool child_joins;  // the cluster; if not, the particle draws it

    bool operator==(const Shape&) const = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Shape& shape) {
      return Hash::combine(std::move(hash), shape.from, shape.source, shape.reading, shape.kept,
                           shape.child_joins);
    }
  };

  const Support* nothing() { return intern({{}}); }
  // The left one's settings change slowest.
  const Support* product(const Support* left, const Support* right);
  const Transition& find(const Shape& shape, std::uint32_t contexts, Outcomes outcomes);

 private:
  const Support* intern(Support support) { return &*supports_.insert(std::move(support)).first; }

  std::set<Support> supports_;
  absl::flat_hash_map<std::pair<const Support*, const Support*>, const Support*> products_;
  absl::flat_hash_map<Shape, std::unique_ptr<Transition>> transitions_;
};

}  // namespace lpf
