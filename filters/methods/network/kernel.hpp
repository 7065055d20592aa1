// One conditional table of the unrolled model, as a decision diagram over its parents. It gives the
// distribution of a new latent or, for evidence, a likelihood. A kernel names no latent, so all the
// steps of the same shape share one.
#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "filters/logic/circuit.hpp"
#include "filters/methods/network/latents.hpp"

namespace lpf {

struct Kernel {
  // Values that the kernel cannot tell apart are a class. Those not listed are class 0, so testing
  // one value among 10,000 costs no more than testing a bit.
  struct Parent {
    std::uint32_t size = 0;
    std::uint32_t classes = 1;
    absl::InlinedVector<std::pair<std::uint32_t, std::uint32_t>, 2> listed;  // value and class, by value
    Values dense;  // the class of every value, where that takes little more room

    [[nodiscard]] std::uint32_t class_of(std::uint32_t value) const {
      if (!dense.empty()) return dense[value];
      const auto* const found = std::ranges::lower_bound(listed, std::pair(value, 0U));
      return found != listed.end() && found->first == value ? found->second : 0;
    }
  };
  struct Entry {
    std::uint32_t value;  // 0 for evidence
    double weight;        // above 0
    auto operator<=>(const Entry&) const = default;
  };
  // A test has an edge for each class of its parent; a leaf has entries.
  struct Node {
    std::uint32_t parent;  // `leaf` for a leaf
    std::uint32_t first;
    std::uint32_t count;
  };
  static constexpr std::uint32_t leaf = UINT32_MAX;

  std::vector<Parent> parents;
  std::vector<Node> nodes;  // edges lead to earlier nodes and later parents; the root is last
  std::vector<std::uint32_t> edges;
  std::vector<Entry> entries;
  std::uint32_t child_size = 1;
  std::vector<std::uint32_t> output_sets;  // for each formula, the child's values where it holds
  bool deterministic = true;

  [[nodiscard]] std::uint32_t root() const { return nodes.size() - 1; }
  [[nodiscard]] std::span<const Entry> entries_of(const Node& node) const {
    return {entries.data() + node.first, node.count};
  }

  // The entries for the setting in which each parent is in the class `class_of(parent)`.
  template <typename ClassOf>
  [[nodiscard]] std::span<const Entry> lookup(const ClassOf& class_of) const {
    const Node* node = &nodes.back();
    while (node->parent != leaf) node = &nodes[edges[node->first + class_of(node->parent)]];
    return entries_of(*node);
  }
};

// A kernel applied to latents.
struct Factor {
  const Kernel* kernel;
  absl::InlinedVector<Latent, 4> parents;
  Latent child;            // no_latent for evidence
  std::uint32_t position;  // of its step in the episode
};

// The factors that bear on evidence or on a wanted latent; the others sum to 1. Marks their parents as
// wanted.
std::vector<const Factor*> relevant_factors(std::span<const Factor> factors, std::vector<bool>& wanted);

// Formulas over numbered variables; an `outcome` gate tests whether a variable's value is in a set.
struct KernelSpec {
  Circuit circuit;
  std::vector<std::uint32_t> parent_sizes;  // the first variables
  std::vector<const std::vector<double>*>
      noise;  // the others: choices that nothing else reads, to be summed out
  std::optional<std::array<double, 2>> likelihood;  // of evidence whose one formula is false, true
};

class KernelCompiler {
 public:
  explicit KernelCompiler(ValueSets& sets);
  ~KernelCompiler();

  // The child's values are the joint truth values that the formulas can take. Gives up, with null, if
  // there would be more of those than formulas plus one, or if the diagram explodes.
  std::unique_ptr<Kernel> compile(const KernelSpec& spec);

 private:
  class Expansion;
  std::unique_ptr<Expansion> expansion_;  // kept for its buffers
};

Kernel choice_kernel(std::span<const double> chances);

}  // namespace lpf
