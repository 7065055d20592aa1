// `scai`, `sr-actions` and `s-actions`: the talk's logical particles. A particle is one sequence of
// outcomes, held as the belief that it leads to; the unknown start is never sampled.
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <numeric>

#include "filters/methods/logical/mover.hpp"
#include "filters/methods/methods.hpp"
#include "filters/methods/sampling.hpp"
#include "filters/model/prior_belief.hpp"

namespace lpf {
namespace {

constexpr std::size_t block_size = 128;

class LogicalFilter final : public Filter {
 public:
  LogicalFilter(const Episode& episode, const FilterOptions& options, Proposal proposal)
      : episode_(episode),
        options_(options),
        count_(particle_count(options, 10'000)),
        position_(episode.prior_size()),
        planner_(episode, diagrams_, proposal),
        movers_([this] { return Mover(episode_, diagrams_); }) {
    options.limits.check_memory(
        2.0 * static_cast<double>(count_) *
        static_cast<double>(sizeof(Particle) + sizeof(HashedBelief) + 4 * episode.atoms().size()));
    prior_ = {prior_belief(episode, diagrams_, options.limits)};
    particles_.push_back({&prior_});
    ancestors_.assign(count_, 0);
  }

  void advance() override {
    while (position_ < episode_.size()) take(planner_.plan(position_));
  }

  Estimate estimate(std::span<const Formula> formulas) override {
    if (totals_.empty()) take({position_, position_});
    const Circuit circuit(episode_.formulas(), formulas);
    std::vector<std::size_t> cuts{0};
    for (std::size_t i = 1; i <= particles_.size(); ++i) {
      if (i == particles_.size() || particles_[i].family != particles_[i - 1].family ||
          i - cuts.back() == 4 * block_size)
        cuts.push_back(i);
    }
    std::vector<Tally> parts(cuts.size() - 1);
    for_blocks(parts.size(), [&](std::size_t part, Mover& mover) {
      Tally tally{0, std::vector<double>(formulas.size())};
      std::vector<double> probabilities(formulas.size());
      const Belief* last = nullptr;
      for (std::size_t i = cuts[part]; i < cuts[part + 1]; ++i) {
        const double share = (particles_[i].weight / mean_weight_).value();
        if (share == 0) continue;
        if (std::exchange(last, particles_[i].belief) != particles_[i].belief)
          mover.regressor.probabilities(*last, circuit, probabilities);
        tally.weight += share;
        for (std::size_t j = 0; j < formulas.size(); ++j) tally.sums[j] += share * probabilities[j];
      }
      parts[part] = std::move(tally);
    });
    std::vector<Tally> families(family_count);
    for (std::size_t part = 0; part < parts.size(); ++part)
      families[particles_[cuts[part]].family].add(parts[part]);
    Estimate estimate = summarise(families, static_cast<double>(particles_.size()));
    estimate.log_evidence = evidence_.log();
    return estimate;
  }

 private:
  // A block that runs out of nodes is done again after a collection, from the same random stream.
  void for_blocks(std::size_t count, absl::FunctionRef<void(std::size_t, Mover&)> work) {
    std::vector<std::size_t> left(count);
    std::ranges::iota(left, 0);
    for (bool again = false;; again = true) {
      std::atomic<bool> full = false;
      const auto attempt = [&](std::size_t i) {
        options_.limits.check_time();
        try {
          if (full) return;
          work(left[i], movers_.local());
          left[i] = SIZE_MAX;
        } catch (const TableFull&) {
          full = true;
        }
      };
      left.size() == 1 ? attempt(0) : tbb::parallel_for(std::size_t{0}, left.size(), attempt);
      const bool stuck = std::erase(left, SIZE_MAX) == 0 && again;
      if (left.empty()) return;
      prior_.keep_in(diagrams_);
      for (Mover& mover : movers_) mover.keep();
      diagrams_.collect(stuck, options_.limits);
      for (Mover& mover : movers_) mover.restart();
    }
  }

  [[nodiscard]] std::size_t end_of(std::size_t block) const {
    return std::min(count_, (block + 1) * block_size);
  }

  void take(const Round& round) {
    const bool first_round = totals_.empty();
    if (!first_round && effective_size_ < options_.resample_below * static_cast<double>(count_)) resample();
    next_.resize(count_);
    for (Mover& mover : movers_) mover.forget();
    const std::size_t blocks = (count_ + block_size - 1) / block_size;
    std::vector<Weight> totals(blocks);
    std::vector<Weight> squares(blocks);
    std::vector<std::size_t> deaths(blocks);
    const Weight scale = Weight(1) / mean_weight_;
    for_blocks(blocks, [&](std::size_t block, Mover& mover) {
      Random random(options_.seed, position_, block + 1);
      Weight total;
      Weight square;
      std::size_t death = 0;
      for (std::size_t i = block * block_size; i < end_of(block); ++i) {
        Particle particle = particles_[ancestors_.empty() ? i : ancestors_[i]];
        particle.weight = ancestors_.empty() ? particle.weight * scale : Weight(1);
        if (first_round) particle.family = i * family_count / count_;
        if (!particle.weight.zero()) death = std::max(death, mover.move(particle, round, random));
        total += particle.weight;
        square += particle.weight * particle.weight;
        next_[i] = particle;
      }
      totals[block] = total;
      squares[block] = square;
      deaths[block] = death;
    });
    const Weight total = std::accumulate(totals.begin(), totals.end(), Weight());
    if (total.zero()) collapse(episode_, std::ranges::max(deaths), count_);
    for (Mover& mover : movers_) mover.end_round();
    particles_.swap(next_);
    totals_.swap(totals);
    ancestors_.clear();
    position_ = round.end;
    mean_weight_ = total / Weight(static_cast<double>(count_));
    evidence_ *= mean_weight_;
    effective_size_ = (total * total / std::accumulate(squares.begin(), squares.end(), Weight())).value();
  }

  // Systematic, which also keeps each family in one run of particles.
  void resample() {
    const Broods broods(totals_, mean_weight_, count_, Random(options_.seed, position_).uniform());
    const Weight scale = Weight(1) / mean_weight_;
    ancestors_.resize(count_);
    for_blocks(totals_.size(), [&](std::size_t block, Mover&) {
      std::size_t child = broods.first_child(block);
      const std::size_t end = broods.first_child(block + 1);
      double reached = broods.reached(block);
      std::size_t last_alive = 0;
      for (std::size_t i = block * block_size; i < end_of(block); ++i) {
        if (!particles_[i].weight.zero()) last_alive = i;
        reached += (particles_[i].weight * scale).value();
        while (child < end && static_cast<double>(child + 1) <= reached) ancestors_[child++] = i;
      }
      while (child < end) ancestors_[child++] = last_alive;
    });
  }

  const Episode& episode_;
  FilterOptions options_;
  std::size_t count_;
  std::size_t position_;
  Diagrams diagrams_;
  RoundPlanner planner_;
  tbb::enumerable_thread_specific<Mover> movers_;
  HashedBelief prior_;
  std::vector<Particle> particles_;
  std::vector<Particle> next_;
  std::vector<std::uint32_t> ancestors_;  // empty unless the next round starts from a resample
  std::vector<Weight> totals_;            // by block; empty before the first round
  double effective_size_ = 0;
  Weight mean_weight_{1};
  Weight evidence_{1};
};

}  // namespace

std::unique_ptr<Filter> make_logical(const Episode& episode, const FilterOptions& options,
                                     Proposal proposal) {
  return std::make_unique<LogicalFilter>(episode, options, proposal);
}

}  // namespace lpf
