// Things that are carried along, held so that carrying them changes nothing.
//
// While an item is in the briefcase, its place is the briefcase's. So the network need not hold that
// place: it holds "at r and not inside", and works out the true atom when a formula reads it. The item is
// then one latent, a room or "inside", that no move touches, and moves no longer tie all items together.
//
// Steps only suggest such links. They are used while they provably hold, and dropped when a step breaks them.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "filters/methods/network/residue.hpp"
#include "filters/model/episode.hpp"

namespace lpf {

class Riders {
 public:
  using PartyNumber = std::uint32_t;
  static constexpr PartyNumber no_party = UINT32_MAX;

  // `held` is what the network holds for each atom. All arguments must outlive this.
  Riders(const std::vector<Literal>& held, Residue& residue, Latents& latents)
      : held_(held), residue_(residue), latents_(latents) {}

  // Takes up the suggestions of the steps that the episode has gained.
  void learn(const Episode& episode);

  // The atom's true value before the step, as a new wire of the residue.
  Formula value(Atom atom);
  // Of a rider; it is that of all the places of the same thing.
  [[nodiscard]] PartyNumber party_of(Atom atom) const {
    return role(atom).links.empty() ? no_party : role(atom).party;
  }

  // Begins a step. Marks those of its circuit's outputs that the network can do without.
  const std::vector<bool>& carry(const Step& step);

  // Turns the step's other updates, which are wires of the residue, into updates of what is held.
  // `can_hold` may say yes when in doubt.
  void refold(std::vector<Update>& updates, absl::FunctionRef<bool(Formula)> can_hold);

 private:
  // While a link is active, its guard implies that rider and carrier agree, and the rider is held as
  // false under the guard. Of a party's guards with active links, at most one holds.
  struct Link {
    Atom guard;
    Atom carrier;
    bool active;
  };
  struct Party {
    std::vector<Atom> riders;
    std::vector<Atom> guards;
    std::size_t stamp = 0;
  };
  struct Role {
    PartyNumber party = no_party;         // of a rider or a guard
    absl::InlinedVector<Link, 1> links;   // of a rider
    std::vector<PartyNumber> passengers;  // of a carrier
    std::size_t stamp = 0;                // of the last step that updated it; the rest is about that step
    std::uint32_t update = 0;
    const Ride* ride = nullptr;
  };

  [[nodiscard]] const Role& role(Atom atom) const {
    return roles_[std::min<std::size_t>(atom, roles_.size() - 1)];
  }
  [[nodiscard]] bool is_updated(Atom atom) const { return roles_[atom].stamp == stamp_; }
  [[nodiscard]] bool is_false(Atom atom) const;
  void add(const Ride& ride);
  [[nodiscard]] bool is_plain(const Party& party) const;
  [[nodiscard]] bool rides_along(Atom rider) const;
  void refold(const Party& party, std::span<const Update> updates, absl::FunctionRef<bool(Formula)> can_hold,
              std::vector<Update>& folded);

  const std::vector<Literal>& held_;
  Residue& residue_;
  Latents& latents_;
  std::vector<Role> roles_{1};  // by atom; the last stands for all later atoms
  std::vector<Party> parties_;
  std::size_t learnt_ = 0;  // positions of the episode
  std::vector<bool> seen_;  // by step number

  std::size_t stamp_ = 0;
  std::vector<bool> skipped_;
  std::vector<PartyNumber> touched_;
};

}  // namespace lpf
