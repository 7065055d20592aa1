#include "filters/methods/network/riders.hpp"

#include <algorithm>

namespace lpf {
namespace {

// That no two guards hold takes their number squared to state.
constexpr std::size_t max_guards = 16;

}  // namespace

void Riders::learn(const Episode& episode) {
  for (; learnt_ < episode.size(); ++learnt_) {
    const std::uint32_t number = episode.step_number(learnt_);
    if (episode.step(learnt_).rides.empty()) continue;
    if (seen_.size() <= number) seen_.resize(2 * number + 1);
    if (seen_[number]) continue;
    seen_[number] = true;
    roles_.resize(episode.atoms().size() + 1);
    for (const Ride& ride : episode.step(learnt_).rides) add(ride);
  }
}

// An atom has one role at most, so a true value never depends on another that has to be worked out.
void Riders::add(const Ride& ride) {
  Role& rider = roles_[ride.rider];
  Role& guard = roles_[ride.guard];
  Role& carrier = roles_[ride.carrier];
  const PartyNumber known = std::min(rider.party, guard.party);
  const bool clash = ride.guard == ride.carrier || carrier.party != no_party || !rider.passengers.empty() ||
                     !guard.passengers.empty() || !guard.links.empty() ||
                     (rider.party != no_party && (rider.links.empty() || rider.party != known)) ||
                     (guard.party != no_party && guard.party != known);
  if (clash || std::ranges::contains(rider.links, ride.guard, &Link::guard)) return;
  if (known != no_party && guard.party == no_party && parties_[known].guards.size() == max_guards) return;
  const PartyNumber party = known != no_party ? known : parties_.size();
  if (known == no_party) parties_.emplace_back();
  if (std::exchange(rider.party, party) == no_party) parties_[party].riders.push_back(ride.rider);
  if (std::exchange(guard.party, party) == no_party) parties_[party].guards.push_back(ride.guard);
  rider.links.push_back({ride.guard, ride.carrier, is_false(ride.guard)});
  if (carrier.passengers.empty() || carrier.passengers.back() != party) carrier.passengers.push_back(party);
}

bool Riders::is_false(Atom atom) const {
  const Literal literal = atom < held_.size() ? latents_.settle(held_[atom]) : Literal();
  return literal.constant() && !literal.negated;
}

Formula Riders::value(Atom atom) {
  const auto held = [&](Atom one) {
    return one < held_.size() ? residue_.wire(latents_.settle(held_[one])) : never;
  };
  Formula found = held(atom);
  for (const Link& link : role(atom).links) {
    if (!link.active || is_false(link.guard)) continue;
    const Formula carried = residue_.conjoin(std::array{held(link.guard), held(link.carrier)}, latents_);
    found = !residue_.conjoin(std::array{!found, !carried}, latents_);
  }
  return found;
}

// Whether what is held is the truth, and the step gives no cause to change that.
bool Riders::is_plain(const Party& party) const {
  if (std::ranges::any_of(party.guards, [&](Atom guard) { return is_updated(guard); })) return false;
  return std::ranges::all_of(party.guards, [&](Atom guard) { return is_false(guard); }) ||
         std::ranges::none_of(party.riders, [&](Atom rider) {
           return std::ranges::any_of(roles_[rider].links, &Link::active);
         });
}

bool Riders::rides_along(Atom rider) const {
  const Ride* const ride = is_updated(rider) ? roles_[rider].ride : nullptr;
  bool explained = !is_updated(rider);
  for (const Link& link : roles_[rider].links) {
    const bool taken = ride != nullptr && ride->guard == link.guard && ride->carrier == link.carrier;
    if (!link.active || (!taken && is_updated(link.carrier) && !is_false(link.guard))) return false;
    explained = explained || taken;
  }
  return explained;
}

const std::vector<bool>& Riders::carry(const Step& step) {
  skipped_.clear();
  touched_.clear();
  ++stamp_;
  const auto touch = [&](PartyNumber party) {
    if (party != no_party && std::exchange(parties_[party].stamp, stamp_) != stamp_)
      touched_.push_back(party);
  };
  for (std::uint32_t i = 0; i < step.updates.size() && step.updates[i].atom + 1 < roles_.size(); ++i) {
    Role& updated = roles_[step.updates[i].atom];
    updated.stamp = stamp_;
    updated.update = i;
    updated.ride = nullptr;
    touch(updated.party);
    std::ranges::for_each(updated.passengers, touch);
  }
  for (const Ride& ride : step.rides) roles_[ride.rider].ride = &ride;
  std::erase_if(touched_, [&](PartyNumber number) {
    const Party& party = parties_[number];
    if (std::ranges::any_of(party.guards, [&](Atom guard) { return is_updated(guard); })) return false;
    if (!std::ranges::all_of(party.riders, [&](Atom rider) { return rides_along(rider); }))
      return is_plain(party);
    skipped_.resize(step.circuit.outputs.size());
    for (const Atom rider : party.riders) {
      if (is_updated(rider)) skipped_[step.evidence.size() + roles_[rider].update] = true;
    }
    return true;
  });
  return skipped_;
}

void Riders::refold(std::vector<Update>& updates, absl::FunctionRef<bool(Formula)> can_hold) {
  if (touched_.empty()) return;
  std::vector<Update> folded;
  for (const PartyNumber party : touched_) refold(parties_[party], updates, can_hold, folded);
  updates.insert(updates.begin(), folded.begin(), folded.end());
  std::ranges::stable_sort(updates, {}, &Update::atom);
  updates.erase(std::ranges::unique(updates, {}, &Update::atom).begin(), updates.end());
}

void Riders::refold(const Party& party, std::span<const Update> updates,
                    absl::FunctionRef<bool(Formula)> can_hold, std::vector<Update>& folded) {
  const auto after = [&](Atom atom) {
    return is_updated(atom) ? std::ranges::lower_bound(updates, atom, {}, &Update::atom)->value : value(atom);
  };
  const auto both = [&](Formula left, Formula right) {
    return residue_.conjoin(std::array{left, right}, latents_);
  };
  absl::InlinedVector<Formula, 16> kept_to;
  absl::InlinedVector<Formula, 2> guards;
  for (const Atom guard : party.guards) {
    const Formula wire = after(guard);
    for (const Formula other : guards) kept_to.push_back(!both(wire, other));
    guards.push_back(wire);
  }
  const auto guard_of = [&](const Link& link) {
    return guards[std::ranges::find(party.guards, link.guard) - party.guards.begin()];
  };
  const std::size_t first = folded.size();
  for (const Atom rider : party.riders) {
    const Formula own = folded.emplace_back(Update{rider, after(rider)}).value;
    for (const Link& link : roles_[rider].links) {
      const Formula carrier = after(link.carrier);
      kept_to.push_back(!residue_.conjoin(std::array{guard_of(link), own, !carrier}, latents_));
      kept_to.push_back(!residue_.conjoin(std::array{guard_of(link), !own, carrier}, latents_));
    }
  }
  const bool active = !can_hold(!residue_.conjoin(kept_to, latents_));
  for (Update& update : std::span(folded).subspan(first)) {
    for (Link& link : roles_[update.atom].links) {
      link.active = active;
      if (active) update.value = both(update.value, !guard_of(link));
    }
  }
  for (std::size_t i = 0; active && i < guards.size(); ++i) folded.push_back({party.guards[i], guards[i]});
}

}  // namespace lpf
