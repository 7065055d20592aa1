// How the network turns formulas into factors, finding each kernel by the shape of its formulas.
#include <algorithm>
#include <bit>

#include "filters/methods/network/network.hpp"

namespace lpf {
namespace {

constexpr std::size_t max_assumptions = 16;

void append_numbers(std::vector<std::uint32_t>& key, std::span<const double> numbers) {
  key.push_back(numbers.size());
  for (const double number : numbers) {
    const auto halves = std::bit_cast<std::array<std::uint32_t, 2>>(number);
    key.insert(key.end(), halves.begin(), halves.end());
  }
}

}  // namespace

void Network::count_readers(std::span<const Formula> roots, std::uint32_t Variable::* count) {
  for (const Formula root : roots) {
    ++stamp_;
    for (const std::uint32_t gate : residue_.reach({&root, 1})) {
      if (residue_.gates[gate].kind != Formulas::Kind::outcome) continue;
      Variable& variable = variables_[residue_.gates[gate].first];
      if (std::exchange(variable.stamp, stamp_) != stamp_ && variable.unpublished != nullptr)
        ++(variable.*count);
    }
  }
}

// A choice that other formulas of the step read too has to be a latent.
void Network::publish_shared(std::span<const Formula> wires, std::span<const Latent> read) {
  if (!std::exchange(readers_counted_, true)) count_readers(residue_.outputs, &Variable::readers);
  for (const Latent latent : read) variables_[latent].local_readers = 0;
  count_readers(wires, &Variable::local_readers);
  for (const Latent latent : read) {
    if (variables_[latent].local_readers != variables_[latent].readers) publish(latent);
  }
}

void Network::publish(Latent latent) {
  const Choice* choice = std::exchange(variables_[latent].unpublished, nullptr);
  if (choice == nullptr) return;
  key_.assign(1, UINT32_MAX);
  append_numbers(key_, choice->chances);
  std::unique_ptr<Kernel>& kernel = kernels_[key_];
  if (!kernel) kernel = std::make_unique<Kernel>(choice_kernel(choice->chances));
  factors.push_back({kernel.get(), {}, latent, position_});
}

// Fills spec_ and returns the parents. A choice that only these formulas read is noise inside the kernel;
// `alone` says that no others read any.
absl::InlinedVector<Latent, 4> Network::describe(std::span<const Formula> wires, bool alone) {
  absl::InlinedVector<Latent, 4> read;
  const auto is_open = [&](Latent latent) { return variables_[latent].unpublished != nullptr; };
  ++stamp_;
  std::span<std::uint32_t> cone = residue_.reach(wires);
  for (const std::uint32_t gate : cone) {
    if (residue_.gates[gate].kind != Formulas::Kind::outcome) continue;
    Variable& variable = variables_[residue_.gates[gate].first];
    if (std::exchange(variable.stamp, stamp_) != stamp_) read.push_back(residue_.gates[gate].first);
  }
  if (!alone && std::ranges::any_of(read, is_open)) {
    publish_shared(wires, read);
    cone = residue_.reach(wires);
  }
  // A many-valued parent tends to decide which of the others matter, so it is tested first.
  absl::InlinedVector<Latent, 4> parents;
  spec_.parent_sizes.clear();
  spec_.noise.clear();
  for (const bool many_valued : {true, false}) {
    for (const Latent latent : read) {
      if (is_open(latent) || (latents[latent].size > 2) != many_valued) continue;
      variables_[latent].number = parents.size();
      parents.push_back(latent);
      spec_.parent_sizes.push_back(latents[latent].size);
    }
  }
  for (const Latent latent : read) {
    if (!is_open(latent)) continue;
    variables_[latent].number = parents.size() + spec_.noise.size();
    spec_.noise.push_back(&variables_[latent].unpublished->chances);
  }

  std::ranges::sort(cone);
  if (gate_numbers_.size() < residue_.gates.size()) gate_numbers_.resize(residue_.gates.size());
  const auto renumber = [&](Formula wire) {
    return Formula{gate_numbers_[wire.node()] << 1}.negated_if(wire.negated());
  };
  Circuit& circuit = spec_.circuit;
  circuit.gates.assign(1, residue_.gates[0]);
  circuit.wires.clear();
  circuit.outputs.clear();
  for (const std::uint32_t index : cone) {
    const Formulas::Node& gate = residue_.gates[index];
    const bool literal = gate.kind == Formulas::Kind::outcome;
    gate_numbers_[index] = circuit.gates.size();
    circuit.gates.push_back(
        {gate.kind,
         literal ? variables_[gate.first].number : static_cast<std::uint32_t>(circuit.wires.size()),
         gate.second});
    if (!literal) std::ranges::transform(residue_.inputs(gate), std::back_inserter(circuit.wires), renumber);
  }
  std::ranges::transform(wires, std::back_inserter(circuit.outputs), renumber);
  return parents;
}

const Kernel* Network::find_kernel() {
  const Circuit& circuit = spec_.circuit;
  key_.clear();
  for (const std::size_t count :
       {circuit.gates.size(), circuit.outputs.size(), spec_.parent_sizes.size(), spec_.noise.size()}) {
    key_.push_back(count);
  }
  for (const Formulas::Node& gate : circuit.gates) {
    key_.push_back(2 * gate.first + (gate.kind == Formulas::Kind::outcome ? 1 : 0));
    key_.push_back(gate.second);
  }
  for (const Formula wire : circuit.wires) key_.push_back(wire.code);
  for (const Formula wire : circuit.outputs) key_.push_back(wire.code);
  key_.insert(key_.end(), spec_.parent_sizes.begin(), spec_.parent_sizes.end());
  for (const std::vector<double>* chances : spec_.noise) append_numbers(key_, *chances);
  if (spec_.likelihood) append_numbers(key_, *spec_.likelihood);
  const auto [entry, added] = kernels_.try_emplace(key_);
  if (added) entry->second = compiler_.compile(spec_);
  return entry->second.get();
}

// Whether the wire can be true in a world that the step's evidence allows. It adds no factor.
bool Network::can_hold(Formula wire, const Step& step) {
  absl::InlinedVector<Formula, 4> parts{wire};
  for (std::size_t i = 0; i < std::min(step.evidence.size(), max_assumptions); ++i) {
    if (step.evidence[i].if_false == 0) parts.push_back(residue_.outputs[i]);
  }
  wire = residue_.conjoin(parts, latents);
  if (wire.constant()) return wire == always;
  describe({&wire, 1}, true);
  spec_.likelihood = {0, 1};
  const Kernel* const kernel = find_kernel();
  return kernel == nullptr || !kernel->entries.empty();
}

// Returns null if the formulas are too much for one kernel.
const Factor* Network::add_factor(std::span<const Formula> wires, Slot slot, bool whole_step,
                                  const Evidence* evidence) {
  // What evidence says about a choice itself must outlast the factor, so such a choice is no noise.
  if (wires.size() == 1 && !wires[0].constant() && residue_.is_literal(wires[0]))
    publish(residue_.literal(wires[0]).latent);
  auto parents = describe(wires, whole_step);
  spec_.likelihood.reset();
  if (evidence != nullptr) spec_.likelihood = {evidence->if_false, evidence->if_true};
  const Kernel* kernel = find_kernel();
  if (kernel == nullptr) return nullptr;
  const Latent child = evidence != nullptr ? no_latent : latents.add(kernel->child_size, slot);
  variables_.resize(latents.count());
  return &factors.emplace_back(Factor{kernel, std::move(parents), child, position_});
}

Literal Network::output(const Factor& factor, std::size_t index) const {
  return latents.settle({factor.child, factor.kernel->output_sets[index]});
}

Literal Network::define(Formula wire, Slot slot) {
  if (!residue_.is_literal(wire)) {
    const Factor* factor = add_factor({&wire, 1}, slot);
    return factor != nullptr ? output(*factor, 0) : define_gate_by_gate(wire, slot);
  }
  const Literal literal = latents.settle(residue_.literal(wire));
  if (literal.constant()) return literal;
  publish(literal.latent);
  if (latents[literal.latent].slot == no_slot) latents[literal.latent].slot = slot;
  return literal;
}

// The way that always works: a latent for every few inputs of every gate.
Literal Network::define_gate_by_gate(Formula root, Slot slot) {
  constexpr std::size_t max_inputs = 4;
  const auto reached = residue_.reach({&root, 1});
  std::vector<std::uint32_t> cone(reached.begin(), reached.end());
  std::ranges::sort(cone);
  absl::flat_hash_map<std::uint32_t, Formula> literals;
  for (const std::uint32_t index : cone) {
    const Formulas::Node gate = residue_.gates[index];
    Formula result{index << 1};
    if (gate.kind == Formulas::Kind::outcome) publish(gate.first);
    std::vector<Formula> parts;
    for (std::size_t i = 0; gate.kind == Formulas::Kind::conjunction && i < gate.second; ++i) {
      const Formula input = residue_.wires[gate.first + i];
      parts.push_back(literals.at(input.node()).negated_if(input.negated()));
      const bool last = i + 1 == gate.second;
      if (parts.size() < max_inputs && !last) continue;
      result = residue_.wire(
          define(residue_.conjoin(parts, latents), last && index == root.node() ? slot : no_slot));
      parts.assign(1, result);
    }
    literals[index] = result;
  }
  return residue_.literal(literals.at(root.node()).negated_if(root.negated()));
}

}  // namespace lpf
