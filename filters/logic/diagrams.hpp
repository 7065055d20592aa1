// Formulas over latents, and exact weighted counting.
//
// A latent is an independent weighted bit; a many-valued choice is a small tree of them. A formula
// over latents is an ordered decision diagram, so equal formulas are one node. What has been learnt
// about the latents is a Knowledge: independent components, each a diagram of the evidence's
// likelihood.
//
//   Diagrams diagrams;
//   const Draw draw = diagrams.add_draw(chances);
//   Reasoner reasoner(diagrams);
//   Knowledge knowledge;
//   reasoner.weigh(knowledge, reasoner.outcome(draw, 1), 0, 1);  // it was not the second
//   Weight first = reasoner.probability(knowledge, reasoner.outcome(draw, 0));
#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "filters/logic/hash.hpp"
#include "filters/logic/limits.hpp"
#include "filters/logic/node_table.hpp"
#include "filters/logic/random.hpp"
#include "filters/logic/weight.hpp"

namespace lpf {

// 0 is false and 1 is true.
using Diagram = std::uint32_t;

// A choice among `values`, made by the latents first, first + 1, ... in preorder of a halving tree.
struct Draw {
  std::uint32_t first = 0;
  std::uint32_t values = 1;
};

// The chances of the low and high branch of each latent in such a tree.
std::vector<std::array<double, 2>> halving_tree(std::span<const double> chances);

// The posterior over a run of latents that no other component overlaps.
struct Component {
  std::uint32_t first;
  std::uint32_t last;
  std::uint32_t posterior;
  bool operator==(const Component&) const = default;
};

// Sorted. Latents that no component covers still have their prior.
using Knowledge = absl::InlinedVector<Component, 2>;

// The nodes, shared by all threads.
class Diagrams {
 public:
  // Latents are tested in the order in which they are added.
  Draw add_draw(std::span<const double> chances);
  // Gives chances to latents that were added to hold a place in the order, and are not in use yet.
  Draw set_draw(std::uint32_t first, std::span<const double> chances);
  [[nodiscard]] std::uint32_t latent_count() const { return priors_.size(); }

  // After TableFull: keep() all that is in use, collect(), and have each Reasoner restart().
  void keep(Diagram diagram) { tests_.mark(diagram); }
  void keep(const Knowledge& knowledge);
  void collect(bool must_grow, const Limits& limits);

 private:
  friend class LatentDraw;
  friend class Reasoner;

  struct Test {
    std::uint32_t latent;
    std::uint32_t low;
    std::uint32_t high;
    std::uint32_t last;  // the latest latent below
    bool operator==(const Test&) const = default;
    [[nodiscard]] std::uint64_t hash() const { return mix(mix(latent, pack(low, high) * 31), 0); }
  };

  // A likelihood as a function of the latents, scaled to a largest value of 1. Terminal 0 is the
  // likelihood 0. Logarithms are kept as whole numbers, whose sums do not depend on the order in which
  // the evidence came, so equal functions are one node.
  struct Branch {
    std::uint32_t latent;
    std::uint32_t low;
    std::uint32_t high;
    std::int64_t tilt;  // the log-likelihood on the high edge less that on the low; the greater is 0
    Weight lesser;      // the likelihood on the lesser edge
    Weight mean;        // under the prior

    bool operator==(const Branch& other) const {
      return latent == other.latent && low == other.low && high == other.high && tilt == other.tilt;
    }
    [[nodiscard]] std::uint64_t hash() const { return mix(mix(latent, pack(low, high) * 31), tilt); }
  };

  // The prior times the likelihood on each edge of a branch.
  [[nodiscard]] std::array<Weight, 2> edge_weights(const Branch& branch) const;

  static constexpr std::uint32_t no_latent = UINT32_MAX;
  std::vector<std::array<Weight, 2>> priors_;
  NodeTable<Test> tests_{{no_latent, 0, 0, 0}};
  NodeTable<Branch> branches_{{no_latent, 0, 0, 0, {}, Weight(1)}};
};

// One joint draw of the latents from a posterior.
class LatentDraw {
 public:
  LatentDraw(const Diagrams& diagrams, Random& random) : diagrams_(diagrams), random_(random) {}

  // Call this first for each component that matters, in their order. Latents past `last` are not drawn.
  void follow(const Component& component, std::uint32_t last = UINT32_MAX);
  std::uint32_t value(Draw draw);
  // Or else this, once: the truth of each formula.
  std::vector<bool> values(std::span<const Diagram> formulas);

 private:
  const Diagrams& diagrams_;
  Random& random_;
  absl::InlinedVector<std::pair<std::uint32_t, bool>, 32> path_;
};

// One thread's operations on the diagrams, with its caches. Any that adds nodes may throw TableFull.
class Reasoner {
 public:
  explicit Reasoner(Diagrams& diagrams);

  Diagram outcome(Draw draw, std::uint32_t value);

  // If `test` then `yes` else `no`.
  Diagram select(Diagram test, Diagram yes, Diagram no) {
    if (test < 2) return test == 1 ? yes : no;
    return select_below(test, yes, no, 0);
  }

  Weight probability(const Knowledge& knowledge, Diagram formula);

  // Bayes' rule with these two likelihoods. Returns the probability of the evidence; if that is 0,
  // the knowledge stays as it was.
  Weight weigh(Knowledge& knowledge, Diagram formula, double if_true, double if_false);

  void restart();

 private:
  struct Weighed {
    std::uint32_t posterior;
    std::int64_t log;  // of a factor on the whole diagram
  };
  struct Selection {
    Diagram test, yes, no, result;
  };
  struct Weighing {
    std::uint32_t posterior, formula, operation, result;
    std::int64_t log;
  };
  struct Count {
    std::uint32_t posterior, formula;
    Weight total;
  };
  struct Split;

  Diagram test(std::uint32_t latent, Diagram low, Diagram high);
  std::uint32_t branch(std::uint32_t latent, std::uint32_t low, std::uint32_t high, std::int64_t tilt);
  Diagram select_below(Diagram condition, Diagram yes, Diagram no, int depth);
  [[nodiscard]] Split split(std::uint32_t posterior, Diagram formula, int depth) const;
  Weighing& cached(std::uint32_t posterior, std::uint32_t formula, std::uint32_t operation);
  Weight count(std::uint32_t posterior, Diagram formula, int depth);
  Weighed weigh_below(std::uint32_t posterior, Diagram formula, int depth);
  std::uint32_t append(std::uint32_t front, std::uint32_t back, int depth);
  Component join(std::span<const Component> components, Diagram formula);
  [[nodiscard]] std::span<const Component> overlapping(const Knowledge& knowledge, Diagram formula) const;

  Diagrams* diagrams_;
  NodeRange test_range_;
  NodeRange branch_range_;
  std::vector<Selection> selections_;
  std::vector<Weighing> weighings_;
  std::vector<Count> counts_;
  // The likelihoods in the cache, false then true; each pair is an operation of its own.
  std::vector<std::pair<std::array<double, 2>, std::array<Weighed, 2>>> likelihoods_;
  std::uint32_t operation_ = 0;
};

}  // namespace lpf
