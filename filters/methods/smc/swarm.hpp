// A few thousand of `smc`'s particles: one thread's share of a step, small enough for its cache.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "filters/logic/diagrams.hpp"
#include "filters/methods/sampling.hpp"
#include "filters/model/prior_belief.hpp"

namespace lpf {

inline constexpr std::size_t swarm_size = 4096;

// A step with its choices laid out for drawing.
struct DrawnStep {
  explicit DrawnStep(const Step& step);

  const Step* step;
  std::vector<std::vector<std::array<double, 2>>> trees;  // by choice
  std::vector<std::size_t> first_lane{0};                 // by choice, and past the last
};

// One thread's working space.
struct Bench {
  std::vector<std::uint64_t> outcomes;
  std::vector<std::uint64_t> gates;
  std::vector<std::uint64_t> outputs;
  std::vector<std::uint64_t*> lanes;
  std::vector<std::uint32_t> ancestors;
};

class Swarm {
 public:
  explicit Swarm(std::size_t count);

  // Atoms come in groups of 64.
  void make_room(std::size_t groups) { atoms_.resize(groups * 64 * words_); }

  void take(const DrawnStep& step, Random& random, Bench& bench);
  // Sets every particle to an exact draw from the prior.
  void start(const PriorSampler& prior, Random& random);

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] Weight total() const { return scale_ * Weight(sum_); }
  [[nodiscard]] Weight squares() const { return scale_ * scale_ * Weight(squares_); }

  // Systematic resampling: lists in bench.ancestors the parents of `count` children, the first of which
  // comes once the weight reaches `1 - offset`, in units that make the swarm's weight `mass`.
  void pick_ancestors(double offset, double mass, std::size_t count, Bench& bench) const;
  // Writes one group of atoms for each of those children. The swarm is unusable until refill().
  void copy_out(std::size_t group, const Bench& bench, std::span<std::uint64_t> children);
  void refill(std::size_t group, std::span<const std::uint64_t> particles);
  void reset_weights();

  // For each run of particles between two cuts, its weight and the weight in which each output holds.
  std::vector<Tally> tally(const Circuit& circuit, std::span<const std::size_t> cuts, double mass,
                           Bench& bench);

 private:
  void draw(std::span<const std::array<double, 2>> tree, std::uint64_t* lanes, Random& random) const;
  void evaluate(const Circuit& circuit, std::span<const std::size_t> first_lane, Bench& bench);
  void weigh(const Evidence& evidence, const std::uint64_t* bits);

  std::size_t count_;
  std::size_t used_words_;
  std::size_t words_;
  std::vector<std::uint64_t> atoms_;
  // While all evidence is hard, a bit for each particle is all its weight.
  std::vector<std::uint64_t> alive_;
  std::vector<double> weights_;
  Weight scale_;
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace lpf
