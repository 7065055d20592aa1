// The tuples of one predicate, stored sparsely and indexed for joins.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <vector>

#include "filters/logic/hash.hpp"
#include "filters/model/domain.hpp"

namespace lpf {

using Tuple = absl::InlinedVector<Object, 4>;

inline std::uint64_t hash_of(const Tuple& tuple, std::uint64_t hash = 0) {
  for (const Object object : tuple) hash = mix(hash, object);
  return hash;
}

struct Fact {
  std::uint32_t predicate = 0;
  Tuple arguments;

  bool operator==(const Fact&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Fact& fact) {
    return Hash::combine(std::move(hash), fact.predicate, fact.arguments);
  }
};

class Relation {
 public:
  bool add(const Tuple& tuple) {
    const auto row = static_cast<std::uint32_t>(tuples_.size());
    if (rows_.insert(hash_of(tuple), row, [&](std::uint32_t known) { return tuples_[known] == tuple; }) !=
        row)
      return false;
    tuples_.push_back(tuple);
    // With one argument, a bound position is a plain look-up.
    for (std::uint32_t i = 0; tuple.size() > 1 && i < tuple.size(); ++i)
      index_[pack(i, tuple[i])].push_back(row);
    return true;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(const Tuple& tuple) const {
    return rows_.find(hash_of(tuple), [&](std::uint32_t known) { return tuples_[known] == tuple; });
  }

  [[nodiscard]] std::span<const std::uint32_t> rows_with(std::uint32_t position, Object object) const {
    const auto entry = index_.find(pack(position, object));
    return entry == index_.end() ? std::span<const std::uint32_t>() : std::span(entry->second);
  }

  const Tuple& operator[](std::uint32_t row) const { return tuples_[row]; }
  [[nodiscard]] std::size_t size() const { return tuples_.size(); }

 private:
  std::vector<Tuple> tuples_;
  HashIndex rows_;
  absl::flat_hash_map<std::uint64_t, absl::InlinedVector<std::uint32_t, 4>> index_;
};

}  // namespace lpf
