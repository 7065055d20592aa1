#include "filters/logic/formula.hpp"

#include <algorithm>
#include <array>

#include "filters/logic/hash.hpp"

namespace lpf {

void Formulas::clear() {
  nodes_.assign(1, {Kind::constant, 0, 0});
  parts_.clear();
  atoms_.clear();
  index_.clear();
}

Formula Formulas::atom(Atom atom) {
  if (atom >= atoms_.size()) atoms_.resize(2 * std::size_t{atom} + 1);
  if (atoms_[atom] == never) {
    atoms_[atom] = {static_cast<std::uint32_t>(nodes_.size()) << 1};
    nodes_.push_back({Kind::atom, atom, 0});
  }
  return atoms_[atom];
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
  std::uint64_t hash = mix(0, pack(node.first, node.second));
  for (const Formula part : new_parts) hash = mix(hash, part.code);
  const std::uint32_t number = index_.insert(hash, nodes_.size(), [&](std::uint32_t known) {
    const Node& other = nodes_[known];
    if (other.kind != node.kind || other.second != node.second) return false;
    return new_parts.empty() ? other.first == node.first : std::ranges::equal(parts({known << 1}), new_parts);
  });
  if (number == nodes_.size()) {
    if (!new_parts.empty()) node.first = parts_.size();
    for (const Formula part : new_parts) parts_.push_back(part);
    nodes_.push_back(node);
  }
  return {number << 1};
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
