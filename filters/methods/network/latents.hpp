// The many-valued variables of the unrolled model, and statements about one of them.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <span>
#include <vector>

#include "filters/logic/formula.hpp"

namespace lpf {

using Latent = std::uint32_t;
inline constexpr Latent no_latent = UINT32_MAX;

// What a latent is a version of: the number of one of its atoms. Outcomes and helpers have none.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

using Values = absl::InlinedVector<std::uint32_t, 6>;  // ascending

// Sets of values by number. The set {v} has the number v.
class ValueSets {
 public:
  std::uint32_t intern(const Values& values) {
    if (values.size() == 1) return values[0];
    const auto [entry, added] = numbers_.try_emplace(values, first_listed + sets_.size());
    if (added) sets_.push_back(values);
    return entry->second;
  }
  // Valid while `set` lives, and until the next call of intern().
  std::span<const std::uint32_t> operator[](const std::uint32_t& set) const {
    return set < first_listed ? std::span<const std::uint32_t>(&set, 1) : sets_[set - first_listed];
  }

 private:
  static constexpr std::uint32_t first_listed = 1U << 30;
  std::vector<Values> sets_;
  absl::flat_hash_map<Values, std::uint32_t> numbers_;
};

// "The latent's value is in the set", or its negation. With no latent, the set counts as empty.
struct Literal {
  Latent latent = no_latent;
  std::uint32_t set = 0;
  bool negated = false;

  [[nodiscard]] bool constant() const { return latent == no_latent; }
};

class Latents {
 public:
  struct Info {
    std::uint32_t size = 0;  // 0 while the number is free
    Slot slot = no_slot;
    std::uint32_t holders = 0;   // atoms whose present value it decides; with none it is dead
    std::vector<Atom> atoms;     // those, and perhaps some that have moved on
    std::vector<bool> excluded;  // values that evidence has ruled out; empty if none
    std::uint32_t excluded_count = 0;
  };

  ValueSets sets;

  Latent add(std::uint32_t size, Slot slot = no_slot);
  void release(Latent latent);
  Info& operator[](Latent latent) { return infos_[latent]; }
  const Info& operator[](Latent latent) const { return infos_[latent]; }
  [[nodiscard]] std::size_t count() const { return infos_.size(); }

  // The literal, or a constant if the values that remain all agree on it.
  [[nodiscard]] Literal settle(Literal literal) const;
  // `marginal` is that of the literal's latent.
  [[nodiscard]] double probability(Literal literal, std::span<const double> marginal) const;
  // Marks the latents that some atom still depends on.
  [[nodiscard]] std::vector<bool> living() const;
  void assume(Literal literal);
  // The conjunction of literals on one latent.
  Literal conjoin(std::span<const Literal> literals);

 private:
  std::vector<Info> infos_;
  std::vector<Latent> free_;
};

}  // namespace lpf
