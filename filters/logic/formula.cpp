#include "filters/logic/formula.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>

#include "filters/logic/hash.hpp"

namespace lpf {

void Formulas::clear() {
  nodes_.assign(1, {Kind::constant, 0, 0});
  hashes_.assign(1, 0);
  parts_.clear();
  slots_.assign(256, 0);
}

Formula Formulas::atom(Atom atom) {
  return intern({Kind::atom, atom, 0}, {});
}

Formula Formulas::outcome(std::uint32_t choice, std::uint32_t value) {
  return intern({Kind::outcome, choice, value}, {});
}

Formula Formulas::all(std::span<const Formula> parts) {
  scratch_.assign(parts.begin(), parts.end());
  return conjoin_scratch();
}

Formula Formulas::any(std::span<const Formula> parts) {
  if (parts.size() < 2) return parts.empty() ? never : parts[0];
  scratch_.clear();
  for (const Formula part : parts) scratch_.push_back(!part);
  return !conjoin_scratch();
}

Formula Formulas::both(Formula left, Formula right) {
  if (right < left) std::swap(left, right);
  if (left == never || left == !right) return never;
  if (left == always || left == right) return right;
  return intern({Kind::conjunction, 0, 2}, std::array{left, right});
}

// A counter that runs along the parts, so the size is their number times the count.
Formula Formulas::exactly(std::size_t count, std::span<const Formula> parts) {
  if (count > parts.size()) return never;
  const bool count_false = count > parts.size() / 2;
  if (count_false) count = parts.size() - count;
  std::vector<Formula> rest_has(count + 1, never);
  rest_has[0] = always;
  for (std::size_t i = parts.size(); i-- > 0;) {
    const Formula part = parts[i].negated_if(count_false);
    for (std::size_t k = count + 1; k-- > count - std::min(count, i);) {
      const Formula with = k == 0 ? never : both(part, rest_has[k - 1]);
      rest_has[k] = either(with, both(!part, rest_has[k]));
    }
  }
  return rest_has[count];
}

Formula Formulas::conjoin_scratch() {
  std::ranges::sort(scratch_);
  std::size_t kept = 0;
  for (const Formula part : scratch_) {
    if (part == never || (kept > 0 && scratch_[kept - 1] == !part)) return never;
    if (part != always && (kept == 0 || scratch_[kept - 1] != part)) scratch_[kept++] = part;
  }
  if (kept < 2) return kept == 0 ? always : scratch_[0];
  return intern({Kind::conjunction, 0, static_cast<std::uint32_t>(kept)}, {scratch_.data(), kept});
}

Formula Formulas::intern(Node node, std::span<const Formula> new_parts) {
  std::uint64_t wide = mix(static_cast<std::uint64_t>(node.kind) << 60, pack(node.first, node.second));
  for (const Formula part : new_parts) wide = mix(wide, part.code);
  const auto hash = static_cast<std::uint32_t>(mix(wide, 0) >> 32);
  std::size_t slot = hash & (slots_.size() - 1);
  for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
    const Formula found{slots_[slot] << 1};
    const Node& other = nodes_[found.node()];
    if (hashes_[found.node()] != hash || other.kind != node.kind || other.second != node.second) continue;
    if (new_parts.empty() ? other.first == node.first : std::ranges::equal(parts(found), new_parts))
      return found;
  }
  if (!new_parts.empty()) node.first = parts_.size();
  parts_.insert(parts_.end(), new_parts.begin(), new_parts.end());
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  slots_[slot] = index;
  nodes_.push_back(node);
  hashes_.push_back(hash);
  if (nodes_.size() * 2 > slots_.size()) grow();
  return {index << 1};
}

void Formulas::grow() {
  slots_.assign(slots_.size() * 4, 0);
  for (std::uint32_t index = 1; index < nodes_.size(); ++index) {
    std::size_t slot = hashes_[index] & (slots_.size() - 1);
    while (slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = index;
  }
}

std::vector<Formula> Formulas::cone(std::span<const Formula> roots) const {
  std::vector<Formula> found;
  absl::flat_hash_set<std::uint32_t> seen;
  found.reserve(roots.size() + 32);
  seen.reserve(roots.size() * 2 + 24);
  const auto reach = [&](Formula formula) {
    if (!formula.constant() && seen.insert(formula.node()).second) found.push_back({formula.node() << 1});
  };
  std::ranges::for_each(roots, reach);
  for (std::size_t next = 0; next < found.size();) {
    const Formula formula = found[next++];
    if (node(formula).kind == Kind::conjunction) std::ranges::for_each(parts(formula), reach);
  }
  if (!std::ranges::is_sorted(found)) std::ranges::sort(found);
  return found;
}

std::vector<Formula> Formulas::conjuncts(Formula formula) const {
  std::vector<Formula> found;
  std::vector<Formula> open{formula};
  while (!open.empty()) {
    const Formula next = open.back();
    open.pop_back();
    if (!next.negated() && node(next).kind == Kind::conjunction) {
      open.insert(open.end(), parts(next).rbegin(), parts(next).rend());
    } else if (next != always) {
      found.push_back(next);
    }
  }
  return found;
}

}  // namespace lpf
