// Which latents a step makes. network_factors.cpp turns their formulas into factors.
#include "filters/methods/network/network.hpp"

#include <algorithm>
#include <map>

#include "filters/logic/hash.hpp"

namespace lpf {
namespace {

// Taking an old latent's untouched atoms along costs their number squared.
constexpr std::size_t max_siblings = 1024;

}  // namespace

void Network::extend() {
  const Step& step = episode_.step(position_);
  open_choices(step);
  riders_.learn(episode_);
  const std::vector<bool>& skipped = riders_.carry(step);
  residue_.substitute(
      step.circuit, skipped, [&](Atom atom) { return riders_.value(atom); }, choices_, latents);
  updates_.clear();
  for (std::size_t i = step.evidence.size(); i < residue_.outputs.size(); ++i) {
    if (skipped.empty() || !skipped[i])
      updates_.push_back({step.updates[i - step.evidence.size()].atom, residue_.outputs[i]});
  }
  residue_.outputs.resize(step.evidence.size());
  riders_.refold(updates_, [&](Formula wire) { return can_hold(wire, step); });
  for (const Update& update : updates_) residue_.outputs.push_back(update.value);
  readers_counted_ = false;
  for (std::size_t i = 0; i < step.evidence.size(); ++i) weigh(residue_.outputs[i], step.evidence[i]);
  if (!updates_.empty()) update(step);
  for (const Latent choice : choices_) {
    if (std::exchange(variables_[choice].unpublished, nullptr) != nullptr) latents.release(choice);
  }
  choices_.clear();
  ++position_;
}

void Network::open_choices(const Step& step) {
  for (const Choice& choice : step.choices) choices_.push_back(latents.add(choice.chances.size()));
  variables_.resize(latents.count());
  for (std::size_t i = 0; i < choices_.size(); ++i)
    variables_[choices_[i]] = {.unpublished = &step.choices[i]};
}

void Network::weigh(Formula wire, const Evidence& evidence) {
  if (wire == always && evidence.if_true == 1) return;
  if (residue_.is_literal(wire) && latents.settle(residue_.literal(wire)).constant()) {
    wire = residue_.wire(latents.settle(residue_.literal(wire)));
    if (wire == always && evidence.if_true == 1) return;
  }
  if (add_factor({&wire, 1}, no_slot, false, &evidence) == nullptr) {
    wire = residue_.wire(define_gate_by_gate(wire, no_slot));
    add_factor({&wire, 1}, no_slot, false, &evidence);
  }
  if (evidence.if_false == 0 && !wire.constant() && residue_.is_literal(wire))
    latents.assume(residue_.literal(wire));
}

// Atoms that shared a latent stay together; one that was constant joins those that read the same latents.
std::vector<Network::Group> Network::find_groups(const Step& step) {
  const auto wires = std::span(residue_.outputs).subspan(step.evidence.size());
  std::vector<Group> groups;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> by_previous;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> by_reading;
  const auto previous = [&](std::size_t i) { return latents.settle(atoms_[updates_[i].atom]).latent; };
  const auto reading = [&](Formula wire) {
    std::uint64_t signature = 0;
    ++stamp_;
    for (const std::uint32_t gate : residue_.reach({&wire, 1})) {
      if (step.one_variable || residue_.gates[gate].kind != Formulas::Kind::outcome) continue;
      const Latent latent = residue_.gates[gate].first;
      if (std::exchange(variables_[latent].stamp, stamp_) != stamp_) signature += mix(mix(latent, 1), 2);
    }
    return signature;
  };
  const auto join = [&](auto& index, std::uint64_t key, std::size_t i) {
    const auto [entry, added] = index.try_emplace(key, groups.size());
    if (added) groups.push_back({.previous = previous(i)});
    groups[entry->second].atoms.push_back(updates_[i].atom);
    groups[entry->second].wires.push_back(wires[i]);
  };
  std::vector<std::size_t> newcomers;
  for (std::size_t i = 0; i < wires.size(); ++i) {
    if (residue_.is_literal(wires[i])) continue;
    if (previous(i) == no_latent) {
      newcomers.push_back(i);
    } else {
      join(by_previous, previous(i), i);
    }
  }
  for (std::size_t index = 0; !newcomers.empty() && index < groups.size(); ++index) {
    by_reading.try_emplace(reading(groups[index].wires[0]), index);
  }
  for (const std::size_t i : newcomers) join(by_reading, reading(wires[i]), i);
  for (std::size_t i = 0; i < wires.size(); ++i) {
    if (!residue_.is_literal(wires[i])) continue;
    if (!wires[i].constant() && by_previous.contains(previous(i))) {
      join(by_previous, previous(i), i);
    } else if (!wires[i].constant() && step.one_variable && !groups.empty()) {
      join(by_reading, 0, i);
    } else {
      bindings_.emplace_back(updates_[i].atom, define(wires[i], updates_[i].atom));
    }
  }
  return groups;
}

// The other atoms of the same variable move on too, so that its old latent can die.
void Network::add_siblings(Group& group) {
  if (group.previous == no_latent || latents[group.previous].holders > max_siblings) return;
  const Atoms& atoms = episode_.atoms();
  const Fact& leader = atoms.fact(group.atoms[0]);
  std::vector<Atom>& siblings = latents[group.previous].atoms;
  if (latents[group.previous].holders == group.atoms.size()) return;
  std::erase_if(siblings, [&](Atom atom) { return atoms_[atom].latent != group.previous; });
  std::ranges::sort(siblings);
  siblings.erase(std::ranges::unique(siblings).begin(), siblings.end());
  for (const Atom atom : siblings) {
    const Fact& fact = atoms.fact(atom);
    const bool alike =
        fact.predicate == leader.predicate || (fact.arguments.empty() && leader.arguments.empty());
    if (!alike || atoms.is_hidden(atom) || std::ranges::binary_search(updates_, atom, {}, &Update::atom))
      continue;
    group.atoms.push_back(atom);
    group.wires.push_back(residue_.wire(latents.settle(atoms_[atom])));
  }
}

void Network::update(const Step& step) {
  atoms_.resize(episode_.atoms().size());
  bindings_.clear();
  for (Group& group : find_groups(step)) {
    const std::size_t updated = group.atoms.size();
    add_siblings(group);
    const Slot inherited = group.previous == no_latent ? no_slot : latents[group.previous].slot;
    const Factor* joint = nullptr;
    if (group.atoms.size() > 1)
      joint = add_factor(group.wires, inherited == no_slot ? group.atoms[0] : inherited,
                         updated == residue_.outputs.size());
    for (std::size_t i = 0; i < (joint != nullptr ? group.atoms.size() : updated); ++i) {
      bindings_.emplace_back(group.atoms[i],
                             joint != nullptr ? output(*joint, i) : define(group.wires[i], group.atoms[i]));
    }
  }
  for (const auto& [atom, literal] : bindings_) bind(atom, literal);
}

void Network::bind(Atom atom, Literal literal) {
  const Latent before = atoms_[atom].latent;
  atoms_[atom] = literal;
  if (before == literal.latent) return;
  if (before != no_latent) --latents[before].holders;
  if (literal.constant()) return;
  Latents::Info& info = latents[literal.latent];
  if (info.atoms.size() > 2 * info.holders + 8) {
    std::erase_if(info.atoms,
                  [&](Atom other) { return other == atom || atoms_[other].latent != literal.latent; });
  }
  ++info.holders;
  info.atoms.push_back(atom);
}

// The places of one thing exclude each other, so they make one latent rather than one each.
void Network::express_together(std::span<const std::size_t> indices, std::span<const Formula> formulas,
                               std::vector<Literal>& literals) {
  residue_.clear();
  Slot slot = no_slot;
  for (const std::size_t i : indices) {
    const Atom atom = episode_.formulas().node(formulas[i]).first;
    residue_.outputs.push_back(riders_.value(atom).negated_if(formulas[i].negated()));
    if (atom < atoms_.size() && !atoms_[atom].constant()) slot = latents[atoms_[atom].latent].slot;
  }
  const bool plain =
      std::ranges::all_of(residue_.outputs, [&](Formula wire) { return residue_.is_literal(wire); });
  const Factor* const joint = plain ? nullptr : add_factor(residue_.outputs, slot);
  for (std::size_t i = 0; i < indices.size(); ++i)
    literals[indices[i]] = joint != nullptr ? output(*joint, i) : define(residue_.outputs[i], no_slot);
}

std::vector<Literal> Network::express(std::span<const Formula> formulas) {
  const Formulas& store = episode_.formulas();
  std::vector<Literal> literals(formulas.size());
  std::map<Riders::PartyNumber, std::vector<std::size_t>> parties;
  variables_.resize(latents.count());
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    const Formulas::Node& node = store.node(formulas[i]);
    if (node.kind != Formulas::Kind::atom) {
      residue_.substitute(
          Circuit(store, formulas.subspan(i, 1)), {}, [&](Atom atom) { return riders_.value(atom); }, {},
          latents);
      literals[i] = define(residue_.outputs[0], no_slot);
    } else if (const auto party = riders_.party_of(node.first); party != Riders::no_party) {
      parties[party].push_back(i);
    } else {
      if (node.first < atoms_.size()) literals[i] = latents.settle(atoms_[node.first]);
      literals[i].negated = literals[i].negated != formulas[i].negated();
    }
  }
  for (const auto& [party, indices] : parties) express_together(indices, formulas, literals);
  return literals;
}

void Network::recycle(const std::vector<bool>& in_use) {
  for (Latent latent = latents.count(); latent-- > 0;) {
    const bool used = latent < in_use.size() && in_use[latent];
    if (!used && latents[latent].size > 0 && latents[latent].holders == 0) latents.release(latent);
  }
}

}  // namespace lpf
