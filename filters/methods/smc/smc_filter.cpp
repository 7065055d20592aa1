// `smc`: the bootstrap particle filter over full states, with one bit for each atom and particle.
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>

#include <cmath>

#include "filters/methods/methods.hpp"
#include "filters/methods/smc/swarm.hpp"

namespace lpf {
namespace {

class SmcFilter final : public Filter {
 public:
  SmcFilter(const Episode& episode, const FilterOptions& options)
      : episode_(episode), options_(options), count_(particle_count(options, 100'000)) {
    check_memory();
    for (std::size_t first = 0; first < count_; first += swarm_size)
      swarms_.emplace_back(std::min(swarm_size, count_ - first));
    for (std::size_t family = 0; family <= family_count; ++family)
      family_starts_.push_back(family * count_ / family_count);
    if (!PriorSampler::is_needed(episode)) return;
    const PriorSampler prior(episode, options.limits);
    for_swarms([&](std::size_t index, Bench&) {
      Random random(options_.seed, 0, index + 1);
      swarms_[index].start(prior, random);
    });
    position_ = episode.prior_size();
  }

  void advance() override {
    constexpr std::size_t most_at_once = 64;
    check_memory();
    while (position_ < episode_.size()) {
      if (effective_size() < options_.resample_below * static_cast<double>(count_)) resample();
      std::vector<DrawnStep> steps;
      do {
        steps.emplace_back(episode_.step(position_ + steps.size()));
      } while (steps.back().step->evidence.empty() && steps.size() < most_at_once &&
               position_ + steps.size() < episode_.size());
      for_swarms([&](std::size_t index, Bench& bench) {
        Random random(options_.seed, position_, index + 1);
        for (const DrawnStep& step : steps) swarms_[index].take(step, random, bench);
      });
      position_ += steps.size();
      if (total().zero()) collapse(episode_, position_ - 1, count_);
    }
  }

  Estimate estimate(std::span<const Formula> formulas) override {
    const Circuit circuit(episode_.formulas(), formulas);
    const Weight all = total();
    std::vector<std::vector<Tally>> tallies(swarms_.size());
    for_swarms([&](std::size_t index, Bench& bench) {
      Swarm& swarm = swarms_[index];
      std::vector<std::size_t> cuts = family_starts_;
      for (std::size_t& cut : cuts)
        cut = std::clamp(cut, index * swarm_size, index * swarm_size + swarm.size()) - index * swarm_size;
      tallies[index] = swarm.tally(circuit, cuts, (swarm.total() / all).value(), bench);
    });
    std::vector<Tally> families = std::move(tallies[0]);
    for (std::size_t index = 1; index < tallies.size(); ++index) {
      for (std::size_t family = 0; family < family_count; ++family)
        families[family].add(tallies[index][family]);
    }
    Estimate estimate = summarise(families, effective_size());
    estimate.log_evidence = (evidence_ * all).log() - std::log(static_cast<double>(count_));
    return estimate;
  }

 private:
  [[nodiscard]] std::size_t groups() const { return (episode_.atoms().size() + 63) / 64; }

  void check_memory() const {
    options_.limits.check_memory(static_cast<double>(std::max<std::size_t>(count_, 512)) *
                                 static_cast<double>(16 * groups() + 9));
  }

  void for_swarms(absl::FunctionRef<void(std::size_t, Bench&)> work) {
    const auto run = [&](const tbb::blocked_range<std::size_t>& indices) {
      Bench& bench = benches_.local();
      for (std::size_t index = indices.begin(); index != indices.end(); ++index) {
        if (index % 16 == 0) options_.limits.check_time();
        swarms_[index].make_room(groups());
        work(index, bench);
      }
    };
    const tbb::blocked_range<std::size_t> all(0, swarms_.size());
    swarms_.size() == 1 ? run(all) : tbb::parallel_for(all, run, same_threads_);
  }

  [[nodiscard]] Weight total() const {
    Weight sum;
    for (const Swarm& swarm : swarms_) sum += swarm.total();
    return sum;
  }

  [[nodiscard]] double effective_size() const {
    Weight squares;
    for (const Swarm& swarm : swarms_) squares += swarm.squares();
    return (total() * total() / squares).value();
  }

  // Each swarm writes its children to their final places, so both halves run in parallel.
  void resample() {
    const Weight mean = total() / Weight(static_cast<double>(count_));
    evidence_ *= mean;
    std::vector<Weight> totals(swarms_.size());
    std::ranges::transform(swarms_, totals.begin(), &Swarm::total);
    const Broods broods(totals, mean, count_, Random(options_.seed, position_).uniform());
    if (children_size_ < groups() * count_)
      children_ = std::make_unique_for_overwrite<std::uint64_t[]>(children_size_ = groups() * count_);
    std::vector<std::size_t> starts = family_starts_;
    for_swarms([&](std::size_t index, Bench& bench) {
      const std::size_t first = broods.first_child(index);
      const std::size_t count = broods.first_child(index + 1) - first;
      swarms_[index].pick_ancestors(broods.reached(index) - std::floor(broods.reached(index)),
                                    broods.reached(index + 1) - broods.reached(index), count, bench);
      for (std::size_t group = 0; group < groups(); ++group)
        swarms_[index].copy_out(group, bench, {&children_[group * count_] + first, count});
      for (std::size_t family = 0; family < family_count; ++family) {
        if (family_starts_[family] / swarm_size != index) continue;
        starts[family] =
            first + (std::ranges::lower_bound(bench.ancestors, family_starts_[family] % swarm_size) -
                     bench.ancestors.begin());
      }
    });
    family_starts_ = std::move(starts);
    for_swarms([&](std::size_t index, Bench&) {
      Swarm& swarm = swarms_[index];
      for (std::size_t group = 0; group < groups(); ++group)
        swarm.refill(group, {&children_[group * count_ + index * swarm_size], swarm.size()});
      swarm.reset_weights();
    });
  }

  const Episode& episode_;
  FilterOptions options_;
  std::size_t count_;
  std::size_t position_ = 0;
  std::vector<Swarm> swarms_;
  std::vector<std::size_t> family_starts_;
  std::unique_ptr<std::uint64_t[]> children_;  // by group of atoms, then by particle
  std::size_t children_size_ = 0;
  Weight evidence_{1};
  tbb::enumerable_thread_specific<Bench> benches_;
  tbb::affinity_partitioner same_threads_;
};

}  // namespace

std::unique_ptr<Filter> make_smc(const Episode& episode, const FilterOptions& options) {
  return std::make_unique<SmcFilter>(episode, options);
}

}  // namespace lpf
