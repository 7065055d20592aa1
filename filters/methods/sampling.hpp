// What all samplers share: their size, their honest errors and their way of failing.
#pragma once

#include <span>
#include <vector>

#include "filters/logic/weight.hpp"
#include "filters/methods/filter.hpp"

namespace lpf {

inline constexpr std::size_t max_particles = 1'000'000'000;

// Particles are tallied by the group of first ancestors that they descend from. Unlike the weights
// within one population, the spread between such groups still shows the error after resampling.
inline constexpr std::size_t family_count = 32;

struct Tally {
  double weight = 0;
  std::vector<double> sums;  // of weight times probability, by formula

  void add(const Tally& other);
};

// Means and standard errors. `particles` bounds how rare an event could have been noticed.
Estimate summarise(std::span<const Tally> groups, double particles);

// Systematic resampling, shared out so that each group of particles can pick its own children.
class Broods {
 public:
  // `totals` are the groups' weights, and `offset` is uniform in [0, 1).
  Broods(std::span<const Weight> totals, Weight mean, std::size_t particles, double offset);

  // The offset and the weight of the groups before this one, in means. A child falls on each whole number.
  [[nodiscard]] double reached(std::size_t group) const { return reached_[group]; }
  [[nodiscard]] std::size_t first_child(std::size_t group) const;

 private:
  std::vector<double> reached_;
  std::size_t particles_;
};

std::size_t particle_count(const FilterOptions& options, std::size_t standard);

[[noreturn]] void collapse(const Episode& episode, std::size_t position, std::size_t particles);

}  // namespace lpf
