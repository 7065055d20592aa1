// What is left of a step's formulas once each atom is replaced by the literal that it stands for now.
// Constants vanish and literals on one latent merge, so most formulas end as a single literal.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "filters/logic/circuit.hpp"
#include "filters/methods/network/latents.hpp"

namespace lpf {

// Its `outcome` gates are literals: the latent, and the set.
class Residue : public Circuit {
 public:
  void clear();
  // `value` makes a wire for an atom. Outputs that are marked in `skipped`, which may be empty, come out
  // wrong.
  void substitute(const Circuit& circuit, const std::vector<bool>& skipped,
                  absl::FunctionRef<Formula(Atom)> value, std::span<const Latent> choices, Latents& latents);

  Formula wire(Literal literal);
  [[nodiscard]] bool is_literal(Formula wire) const {
    return gates[wire.node()].kind != Formulas::Kind::conjunction;
  }
  [[nodiscard]] Literal literal(Formula wire) const {
    const Formulas::Node& gate = gates[wire.node()];
    return {wire.constant() ? no_latent : gate.first, gate.second, wire.negated()};
  }
  Formula conjoin(std::span<const Formula> parts, Latents& latents);

  // The gates that the roots depend on, depth first and with a gate's literals before its other parts.
  // Variables tested in this order keep a decision diagram small. Valid until the next call.
  std::span<std::uint32_t> reach(std::span<const Formula> roots);

 private:
  void mark_needed(const Circuit& circuit, const std::vector<bool>& skipped);

  std::vector<char> needed_;
  std::vector<Formula> images_;
  std::vector<Formula> parts_;
  std::vector<Formula> kept_;
  std::vector<Literal> same_latent_;
  std::vector<std::uint32_t> reached_;
  std::vector<std::uint32_t> open_;
  std::vector<std::size_t> stamps_;
  std::size_t stamp_ = 0;
};

}  // namespace lpf
