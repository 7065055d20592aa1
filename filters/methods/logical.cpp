// `scai`, `sr-actions` and `s-actions`: the talk's logical particles. A particle is one sequence of
// outcomes, held as the belief that it leads to; the unknown start is never sampled.
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <map>
#include <numeric>
#include <set>

#include "filters/methods/methods.hpp"
#include "filters/methods/sampling.hpp"
#include "filters/model/prior_belief.hpp"

namespace lpf {
namespace {

constexpr std::size_t block_size = 128;

// A few open outcomes are cheapest at the top of the diagrams, where their branches are formulas that
// the particles need anyway. Many would multiply there, so they go to the bottom.
constexpr std::uint32_t top_latents = 64;
constexpr std::size_t max_open_at_top = 6;

struct Particle {
  Belief belief;
  Weight weight{1};
  std::uint32_t family = 0;
};

// An action and the observations after it, which all particles take in one go.
struct Round {
  std::size_t first = 0;
  std::size_t end = 0;
  // The steps whose evidence the outcomes are drawn given, cut down to what that evidence reads.
  std::vector<Step> lookahead;
  std::vector<std::vector<Pick>> picks;  // by step; open where drawn given the evidence
};

struct Worker {
  explicit Worker(Diagrams& diagrams) : regressor(diagrams) {}
  Regressor regressor;
  Belief trial;
};

class LogicalFilter final : public Filter {
 public:
  LogicalFilter(const Episode& episode, const FilterOptions& options, Proposal proposal)
      : episode_(episode),
        options_(options),
        proposal_(proposal),
        position_(episode.prior_size()),
        workers_([this] { return Worker(diagrams_); }) {
    const std::size_t count = particle_count(options, 10'000);
    options.limits.check_memory(2.0 * static_cast<double>(count) *
                                static_cast<double>(sizeof(Particle) + 4 * episode.atoms().size()));
    diagrams_.add_draw(std::vector(top_latents + 1, 1.0));
    particles_.push_back({prior_belief(episode, diagrams_, options.limits)});
    ancestors_.assign(count, 0);
  }

  void advance() override {
    while (position_ < episode_.size()) take(plan_round());
  }

  Estimate estimate(std::span<const Formula> formulas) override {
    if (shares_.empty()) take({position_, position_});
    const Circuit circuit(episode_.formulas(), formulas);
    std::vector<std::size_t> cuts{0};
    for (std::size_t i = 1; i <= particles_.size(); ++i) {
      if (i == particles_.size() || particles_[i].family != particles_[i - 1].family ||
          i - cuts.back() == 4 * block_size)
        cuts.push_back(i);
    }
    std::vector<Tally> parts(cuts.size() - 1);
    for_blocks(parts.size(), [&](std::size_t part, Worker& worker) {
      Tally tally{0, std::vector<double>(formulas.size())};
      std::vector<double> probabilities(formulas.size());
      for (std::size_t i = cuts[part]; i < cuts[part + 1]; ++i) {
        if (shares_[i] == 0) continue;
        worker.regressor.probabilities(particles_[i].belief, circuit, probabilities);
        tally.weight += shares_[i];
        for (std::size_t j = 0; j < formulas.size(); ++j) tally.sums[j] += shares_[i] * probabilities[j];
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
  void for_blocks(std::size_t count, absl::FunctionRef<void(std::size_t, Worker&)> work) {
    std::vector<std::size_t> left(count);
    std::iota(left.begin(), left.end(), 0);
    for (bool again = false;; again = true) {
      std::atomic<bool> full = false;
      const auto attempt = [&](std::size_t i) {
        options_.limits.check_time();
        try {
          if (full) return;
          work(left[i], workers_.local());
          left[i] = SIZE_MAX;
        } catch (const TableFull&) {
          full = true;
        }
      };
      left.size() == 1 ? attempt(0) : tbb::parallel_for(std::size_t{0}, left.size(), attempt);
      const bool stuck = std::erase(left, SIZE_MAX) == 0 && again;
      if (left.empty()) return;
      for (const std::vector<Particle>* generation : {&particles_, &next_}) {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, generation->size(), 4 * block_size),
                          [&](const auto& range) {
                            for (std::size_t i = range.begin(); i != range.end(); ++i)
                              (*generation)[i].belief.keep_in(diagrams_);
                          });
      }
      diagrams_.collect(stuck, options_.limits);
      for (Worker& worker : workers_) worker.regressor.reasoner.restart();
    }
  }

  Round plan_round() {
    Round round{position_, position_ + 1};
    while (round.end < episode_.size() && !episode_.starts_action(round.end)) ++round.end;
    for (std::size_t position = round.first; position < round.end; ++position)
      round.picks.emplace_back(episode_.step(position).choices.size());
    if (proposal_ == Proposal::nothing) return round;
    round.lookahead.resize(proposal_ == Proposal::past ? 1 : round.end - round.first);
    std::set<Atom> read;
    std::set<std::pair<std::size_t, std::uint32_t>> open;
    std::size_t latents = 0;
    for (std::size_t index = round.lookahead.size(); index-- > 0;) {
      const Step& whole = episode_.step(round.first + index);
      Step& step = round.lookahead[index];
      step.evidence = whole.evidence;
      std::ranges::copy_if(whole.updates, std::back_inserter(step.updates),
                           [&](const Update& update) { return read.erase(update.atom) > 0; });
      step.compile(episode_.formulas());
      for (const Formulas::Node& gate : step.circuit.gates) {
        if (gate.kind == Formulas::Kind::atom) read.insert(gate.first);
        if (gate.kind == Formulas::Kind::outcome && open.emplace(index, gate.first).second)
          latents += whole.choices[gate.first].chances.size() - 1;
      }
    }
    if (open.empty()) round.lookahead.clear();
    std::size_t rank = 0;
    for (const auto& [index, choice] : open) {
      round.picks[index][choice].open =
          draw_for(episode_.step(round.first + index).choices[choice], rank++, latents <= max_open_at_top);
    }
    return round;
  }

  // Latents for open outcomes are reused from round to round, so that cached counts stay valid.
  Draw draw_for(const Choice& choice, std::size_t rank, bool at_top) {
    const auto [entry, added] = draws_.try_emplace({choice.chances, rank, at_top});
    if (!added) return entry->second;
    const bool fits = at_top && top_used_ + choice.chances.size() - 1 <= top_latents;
    entry->second = fits ? diagrams_.set_draw(top_used_, choice.chances) : diagrams_.add_draw(choice.chances);
    if (fits) top_used_ += choice.chances.size() - 1;
    return entry->second;
  }

  // Returns the position at which the particle died, or 0.
  std::size_t move(Particle& particle, const Round& round, std::vector<std::vector<Pick>>& picks,
                   Random& random, Worker& worker) const {
    LatentDraw posterior(diagrams_, random);
    if (!round.lookahead.empty()) {
      worker.trial = particle.belief;
      for (std::size_t index = 0; index < round.lookahead.size(); ++index) {
        particle.weight *= worker.regressor.take(worker.trial, round.lookahead[index], round.picks[index]);
        if (particle.weight.zero()) return round.first + index;
      }
      for (const Component& component : worker.trial.knowledge) posterior.follow(component);
    }
    for (std::size_t index = 0; index < round.picks.size(); ++index) {
      const Step& step = episode_.step(round.first + index);
      for (std::size_t choice = 0; choice < step.choices.size(); ++choice) {
        const std::optional<Draw>& open = round.picks[index][choice].open;
        picks[index][choice] = {open ? posterior.value(*open)
                                     : static_cast<std::uint32_t>(random.pick(step.choices[choice].chances))};
      }
      const Weight likelihood = worker.regressor.take(particle.belief, step, picks[index]);
      if (index >= round.lookahead.size()) particle.weight *= likelihood;
      if (particle.weight.zero()) return round.first + index;
    }
    return 0;
  }

  void take(const Round& round) {
    const std::size_t count = std::max(particles_.size(), ancestors_.size());
    const bool first_round = shares_.empty();
    if (!first_round && effective_size_ < options_.resample_below * static_cast<double>(count)) resample();
    next_.resize(count);
    const std::size_t blocks = (count + block_size - 1) / block_size;
    std::vector<Weight> totals(blocks);
    std::vector<std::size_t> deaths(blocks);
    for_blocks(blocks, [&](std::size_t block, Worker& worker) {
      Random random(options_.seed, position_, block + 1);
      std::vector<std::vector<Pick>> picks = round.picks;
      Weight total;
      std::size_t death = 0;
      for (std::size_t i = block * block_size; i < std::min(count, (block + 1) * block_size); ++i) {
        Particle& particle = next_[i] = particles_[ancestors_.empty() ? i : ancestors_[i]];
        particle.weight = ancestors_.empty() ? particle.weight / mean_weight_ : Weight(1);
        if (first_round) particle.family = i * family_count / count;
        if (!particle.weight.zero()) death = std::max(death, move(particle, round, picks, random, worker));
        total += particle.weight;
      }
      totals[block] = total;
      deaths[block] = death;
    });
    const Weight total = std::accumulate(totals.begin(), totals.end(), Weight());
    if (total.zero()) collapse(episode_, std::ranges::max(deaths), count);
    particles_.swap(next_);
    ancestors_.clear();
    position_ = round.end;
    normalise(total);
  }

  void normalise(Weight total) {
    mean_weight_ = total / Weight(static_cast<double>(particles_.size()));
    evidence_ *= mean_weight_;
    shares_.resize(particles_.size());
    const Weight inverse = Weight(1) / total;
    double squares = 0;
    for (std::size_t i = 0; i < particles_.size(); ++i) {
      shares_[i] = (particles_[i].weight * inverse).value();
      squares += shares_[i] * shares_[i];
    }
    effective_size_ = 1 / squares;
  }

  // Systematic, which also keeps each family in one run of particles.
  void resample() {
    const auto count = static_cast<double>(particles_.size());
    double reached = Random(options_.seed, position_).uniform();
    std::uint32_t last_alive = 0;
    for (std::uint32_t i = 0; i < particles_.size(); ++i) {
      if (shares_[i] > 0) last_alive = i;
      reached += shares_[i] * count;
      while (static_cast<double>(ancestors_.size() + 1) <= reached) ancestors_.push_back(i);
    }
    ancestors_.resize(particles_.size(), last_alive);
  }

  const Episode& episode_;
  FilterOptions options_;
  Proposal proposal_;
  std::size_t position_;
  Diagrams diagrams_;
  tbb::enumerable_thread_specific<Worker> workers_;
  std::map<std::tuple<std::vector<double>, std::size_t, bool>, Draw> draws_;
  std::uint32_t top_used_ = 0;
  std::vector<Particle> particles_;
  std::vector<Particle> next_;
  std::vector<std::uint32_t> ancestors_;  // empty unless the next round starts from a resample
  std::vector<double> shares_;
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
