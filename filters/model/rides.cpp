#include "filters/model/rides.hpp"

#include <algorithm>
#include <optional>

namespace lpf {
namespace {

// What is left of a guard without one of its conjuncts, if it has that one.
std::optional<Formula> without(Formula guard, Formula part, const Formulas& formulas) {
  if (guard == never || guard == part) return guard == never ? never : always;
  const Formulas::Node& node = formulas.node(guard);
  if (guard.negated() || node.kind != Formulas::Kind::conjunction || node.second != 2) return std::nullopt;
  const auto parts = formulas.parts(guard);
  if (parts[0] != part && parts[1] != part) return std::nullopt;
  return parts[parts[0] == part ? 1 : 0];
}

// A delete that always comes with an add does nothing.
std::array<std::uint32_t, 3> key_of(Formula deleted, Formula added, Object place) {
  return {(deleted == added ? never : deleted).code, added.code, place};
}

}  // namespace

// Many atoms are deleted under the same condition, so a carrier must also name the rider's place: the
// first of its objects that the guard does not have.
std::vector<Ride> find_rides(std::span<const Change> changes, const Atoms& atoms, const Formulas& formulas) {
  absl::flat_hash_map<std::array<std::uint32_t, 3>, Atom> carriers;
  const auto find_carrier = [&](const Change& change, Formula guard) -> std::optional<Atom> {
    if (guard.negated() || formulas.node(guard).kind != Formulas::Kind::atom) return std::nullopt;
    const Tuple& held = atoms.fact(formulas.node(guard).first).arguments;
    const Tuple& objects = atoms.fact(change.atom).arguments;
    const auto* const place =
        std::ranges::find_if(objects, [&](Object object) { return !std::ranges::contains(held, object); });
    const auto deleted = without(change.guards[0], guard, formulas);
    const auto added = without(change.guards[1], guard, formulas);
    if (place == objects.end() || !deleted || !added) return std::nullopt;
    for (const Change& other : carriers.empty() ? changes : changes.first(0)) {
      for (const Object object : atoms.fact(other.atom).arguments)
        carriers.try_emplace(key_of(other.guards[0], other.guards[1], object), other.atom);
    }
    const auto found = carriers.find(key_of(*deleted, *added, *place));
    return found == carriers.end() ? std::nullopt : std::optional(found->second);
  };
  std::vector<Ride> rides;
  for (const Change& change : changes) {
    const Formula whole = change.guards[change.guards[0] == never ? 1 : 0];
    const Formulas::Node& node = formulas.node(whole);
    const bool pair = node.kind == Formulas::Kind::conjunction && node.second == 2;
    for (const Formula guard : pair ? formulas.parts(whole) : std::span(&whole, 1)) {
      if (const auto carrier = find_carrier(change, guard)) {
        rides.push_back({change.atom, formulas.node(guard).first, *carrier});
        break;
      }
    }
  }
  return rides;
}

}  // namespace lpf
