#include "filters/methods/network/residue.hpp"

#include <algorithm>

namespace lpf {

Formula Residue::wire(Literal literal) {
  if (literal.constant()) return never.negated_if(literal.negated);
  gates.push_back({Formulas::Kind::outcome, literal.latent, literal.set});
  return Formula{static_cast<std::uint32_t>(gates.size() - 1) << 1}.negated_if(literal.negated);
}

void Residue::clear() {
  gates.assign(1, {Formulas::Kind::constant, 0, 0});
  wires.clear();
  outputs.clear();
}

void Residue::mark_needed(const Circuit& circuit, const std::vector<bool>& skipped) {
  needed_.assign(circuit.gates.size(), skipped.empty() ? 1 : 0);
  if (skipped.empty()) return;
  for (std::size_t i = 0; i < skipped.size(); ++i) {
    if (!skipped[i]) needed_[circuit.outputs[i].node()] = 1;
  }
  for (std::size_t gate = needed_.size(); gate-- > 1;) {
    if (needed_[gate] == 0 || circuit.gates[gate].kind != Formulas::Kind::conjunction) continue;
    for (const Formula input : circuit.inputs(circuit.gates[gate])) needed_[input.node()] = 1;
  }
}

void Residue::substitute(const Circuit& circuit, const std::vector<bool>& skipped,
                         absl::FunctionRef<Formula(Atom)> value, std::span<const Latent> choices,
                         Latents& latents) {
  clear();
  mark_needed(circuit, skipped);
  images_.assign(1, never);
  const auto image = [&](Formula original) {
    return images_[original.node()].negated_if(original.negated());
  };
  for (const Formulas::Node& gate : std::span(circuit.gates).subspan(1)) {
    if (needed_[images_.size()] == 0) {
      images_.push_back(never);
    } else if (gate.kind == Formulas::Kind::atom) {
      images_.push_back(value(gate.first));
    } else if (gate.kind == Formulas::Kind::outcome) {
      images_.push_back(wire({choices[gate.first], gate.second}));
    } else {
      parts_.clear();
      for (const Formula input : circuit.inputs(gate)) parts_.push_back(image(input));
      images_.push_back(conjoin(parts_, latents));
    }
  }
  for (const Formula output : circuit.outputs) outputs.push_back(image(output));
}

Formula Residue::conjoin(std::span<const Formula> parts, Latents& latents) {
  kept_.clear();
  for (const Formula part : parts) {
    if (part == never) return never;
    if (part != always) kept_.push_back(part);
  }
  const auto latent_of = [&](Formula part) { return is_literal(part) ? literal(part).latent : no_latent; };
  // Two parts stay in their order, so that the same shape gives the same kernel whatever its latents.
  if (kept_.size() > 2) {
    std::ranges::sort(kept_, {}, [&](Formula part) { return std::pair(latent_of(part), part); });
  }
  std::size_t count = 0;
  for (std::size_t from = 0, to = 0; from < kept_.size(); from = to) {
    const Latent latent = latent_of(kept_[from]);
    for (to = from + 1; latent != no_latent && to < kept_.size() && latent_of(kept_[to]) == latent;) ++to;
    Formula merged = kept_[from];
    if (to - from > 1) {
      same_latent_.clear();
      for (std::size_t i = from; i < to; ++i) same_latent_.push_back(literal(kept_[i]));
      merged = wire(latents.conjoin(same_latent_));
    }
    if (merged == never) return never;
    if (merged != always) kept_[count++] = merged;
  }
  if (count < 2) return count == 0 ? always : kept_[0];
  kept_.resize(count);
  std::ranges::sort(kept_);
  gates.push_back({Formulas::Kind::conjunction, static_cast<std::uint32_t>(wires.size()),
                   static_cast<std::uint32_t>(count)});
  wires.insert(wires.end(), kept_.begin(), kept_.end());
  return {static_cast<std::uint32_t>(gates.size() - 1) << 1};
}

std::span<std::uint32_t> Residue::reach(std::span<const Formula> roots) {
  if (stamps_.size() < gates.size()) stamps_.resize(gates.size());
  stamps_[0] = ++stamp_;
  reached_.clear();
  const auto visit = [&](std::uint32_t gate) {
    const bool fresh = std::exchange(stamps_[gate], stamp_) != stamp_;
    if (fresh) reached_.push_back(gate);
    return fresh;
  };
  for (const Formula root : roots) {
    for (open_.assign(1, root.node()); !open_.empty();) {
      const std::uint32_t gate = open_.back();
      open_.pop_back();
      if (!visit(gate) || gates[gate].kind != Formulas::Kind::conjunction) continue;
      const std::size_t first = open_.size();
      for (const Formula input : inputs(gates[gate])) {
        if (is_literal(input)) {
          visit(input.node());
        } else {
          open_.push_back(input.node());
        }
      }
      std::reverse(open_.begin() + first, open_.end());
    }
  }
  return reached_;
}

}  // namespace lpf
