// The posterior over a part of the network that is too hard for elimination, as several independent
// populations. How far they disagree is the error.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "filters/methods/auto/population.hpp"
#include "filters/methods/filter.hpp"

namespace lpf {

inline constexpr std::size_t default_particles = 100'000;

// What `--particles` buys. All of it is counted in work, never in time, so results repeat.
struct Effort {
  double particles = default_particles;

  [[nodiscard]] double exact_work() const;
  // How many particles to keep, when one costs this much over this many steps and is this large.
  [[nodiscard]] double affordable(double cost, double steps, double bytes) const;
  [[nodiscard]] std::size_t sweeps(double cost) const;
};

class SampledBelief {
 public:
  SampledBelief(Latents& latents, const Plan& plan, const Effort& effort, const Limits& limits, Random seeds);

  // The first factors must include the whole prior: its first `prior_size` steps.
  void take(std::span<const Factor> factors, std::size_t prior_size);

  // Where the last population died, if all have.
  [[nodiscard]] std::optional<std::size_t> lost_at() const;
  // Whether the populations have drifted apart, and going over the whole history again would mend that.
  [[nodiscard]] bool wants_rejuvenation() const;

  void mark_in_use(std::vector<bool>& in_use) const;

  // `extra` are factors for queries, which are not kept.
  [[nodiscard]] Estimate estimate(std::span<const Factor> extra, std::span<const Literal> literals) const;

 private:
  [[nodiscard]] double affordable(const Program& program) const;
  [[nodiscard]] std::size_t each(double particles) const;
  void run(std::span<const Factor> factors, const std::vector<bool>& living);
  void weigh_prior(std::span<const Factor> factors);
  void rejuvenate(std::span<const Factor> factors);
  [[nodiscard]] Weight evidence() const;
  [[nodiscard]] std::vector<double> shares(double power) const;

  Latents* latents_;
  const Plan* plan_;
  const Effort* effort_;
  Limits limits_;
  Random seeds_;
  Shape shape_;
  std::vector<Population> populations_;
  std::optional<Weight> prior_weight_;
  std::optional<std::size_t> prior_lost_at_;
  double cost_ = 0;
  double bytes_ = 0;
  double particles_ = 0;
  std::size_t steps_ = 0;
  bool can_rejuvenate_ = false;
};

}  // namespace lpf
