// Factors compiled into operations on particles. All particles have the same shape, some sampled
// values packed into words and a distribution for each cluster, so the shape is worked out only once.
#pragma once

#include <absl/container/btree_map.h>

#include <memory>
#include <optional>
#include <vector>

#include "filters/methods/auto/lookahead.hpp"
#include "filters/methods/auto/plan.hpp"
#include "filters/methods/auto/transition.hpp"
#include "filters/methods/row_index.hpp"

namespace lpf {

using ClusterNumber = std::uint32_t;
inline constexpr ClusterNumber no_cluster = UINT32_MAX;

// The outlook of everything that a particle holds, for choosing which particles to keep.
struct Guide {
  std::vector<std::pair<Field, Outlook>> fields;
  std::vector<std::pair<ClusterNumber, Outlook>> clusters;  // by setting; not the operation's own
  Outlook own_cluster;
  Outlook drawn;
};

struct Operation {
  struct Reading {
    Field field;
    const Kernel::Parent* parent;
  };

  std::uint32_t position = 0;
  ClusterNumber cluster = no_cluster;
  absl::InlinedVector<ClusterNumber, 2> absorbed;  // first multiplied into the cluster
  absl::InlinedVector<Reading, 3> readings;        // the sampled parents
  const Kernel* walked = nullptr;  // if set, the context is the leaf reached; else the classes as digits
  const Transition* transition = nullptr;
  absl::InlinedVector<Field, 2> freed;
  std::optional<Field> drawn;
  std::size_t words = 1;
  bool merge_first = false;  // equal particles may have arisen
  std::unique_ptr<Guide> guide;
};

struct Program {
  std::vector<Operation> operations;
  double cost = 0;   // for one particle, in about nanoseconds
  double bytes = 0;  // of one particle at its largest
};

// Where each living latent is kept.
class Shape {
 public:
  struct Home {
    ClusterNumber cluster = no_cluster;
    Field field;  // if in no cluster
    Outlook outlook;
  };
  struct Cluster {
    Values members;
    const Support* support = nullptr;  // null while the number is free
  };

  absl::btree_map<Latent, Home> homes;
  std::vector<Cluster> clusters;
  // Latents with no parents are drawn only when first read: until then they are exact, and free.
  absl::btree_map<Latent, Factor> waiting;

  // Afterwards only the latents marked `living` are held.
  Program compile(std::span<const Factor> factors, const std::vector<bool>& living, const Latents& latents,
                  const Plan& plan);

  [[nodiscard]] std::size_t words() const { return layout_.words(); }
  // One that holds no latents yet, and whose new fields keep clear of this one's.
  [[nodiscard]] Shape emptied() const;

 private:
  class Compiler;

  RowLayout layout_;
  bool may_have_equals_ = false;
  std::shared_ptr<Transitions> transitions_ = std::make_shared<Transitions>();
};

}  // namespace lpf
