// The model unrolled over a trace, as factors on many-valued latents: what `exact` and `auto` work on.
//
// Each atom stands for a literal on one latent. A step makes a new latent only where a value comes to
// depend on several, and atoms that exclude each other, such as an item's places, keep sharing one.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <span>
#include <vector>

#include "filters/methods/network/kernel.hpp"
#include "filters/methods/network/residue.hpp"
#include "filters/methods/network/riders.hpp"
#include "filters/model/episode.hpp"

namespace lpf {

class Network {
 public:
  explicit Network(const Episode& episode) : episode_(episode) {}
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  Latents latents;
  std::vector<Factor> factors;  // parents before children; whoever has used them may clear them

  // Adds the factors of the episode's next step.
  void extend();
  [[nodiscard]] std::size_t position() const { return position_; }

  // A literal for each formula as of now. One that spans latents adds factors, which weigh nothing.
  std::vector<Literal> express(std::span<const Formula> formulas);

  // Frees the numbers of dead latents, except those for which `in_use` is set.
  void recycle(const std::vector<bool>& in_use);

 private:
  // Updates that become one latent.
  struct Group {
    absl::InlinedVector<Atom, 8> atoms;
    absl::InlinedVector<Formula, 8> wires;
    Latent previous = no_latent;
  };
  struct Variable {
    const Choice* unpublished = nullptr;  // a choice of this step that has no factor yet
    std::uint32_t readers = 0;            // formulas of this step that read it
    std::uint32_t local_readers = 0;
    std::uint32_t number = 0;
    std::size_t stamp = 0;
  };

  void open_choices(const Step& step);
  void count_readers(std::span<const Formula> roots, std::uint32_t Variable::* count);
  void publish(Latent latent);
  void publish_shared(std::span<const Formula> wires, std::span<const Latent> read);
  void weigh(Formula wire, const Evidence& evidence);
  bool can_hold(Formula wire, const Step& step);
  void update(const Step& step);
  std::vector<Group> find_groups(const Step& step);
  void add_siblings(Group& group);
  void express_together(std::span<const std::size_t> indices, std::span<const Formula> formulas,
                        std::vector<Literal>& literals);
  void bind(Atom atom, Literal literal);
  Literal define(Formula wire, Slot slot);
  Literal define_gate_by_gate(Formula root, Slot slot);
  const Factor* add_factor(std::span<const Formula> wires, Slot slot, bool whole_step = false,
                           const Evidence* evidence = nullptr);
  absl::InlinedVector<Latent, 4> describe(std::span<const Formula> wires, bool alone);
  const Kernel* find_kernel();
  Literal output(const Factor& factor, std::size_t index) const;

  const Episode& episode_;
  std::uint32_t position_ = 0;
  std::vector<Literal> atoms_;
  absl::flat_hash_map<std::vector<std::uint32_t>, std::unique_ptr<Kernel>>
      kernels_;  // null where compiling gave up

  // Scratch space for one step.
  Residue residue_;
  Riders riders_{atoms_, residue_, latents};
  std::vector<Update> updates_;  // of what is held, to wires of the residue
  std::vector<Latent> choices_;
  std::vector<Variable> variables_;  // by latent
  bool readers_counted_ = false;
  std::size_t stamp_ = 0;
  std::vector<std::pair<Atom, Literal>> bindings_;
  std::vector<std::uint32_t> gate_numbers_;
  KernelSpec spec_;
  KernelCompiler compiler_{latents.sets};
  std::vector<std::uint32_t> key_;
};

}  // namespace lpf
