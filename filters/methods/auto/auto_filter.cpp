// `auto` and `exact`: one engine, with and without a budget. It starts out exact, and after each
// setback it revises its plan and goes over the trace again.
#include "filters/methods/auto/tracker.hpp"
#include "filters/methods/methods.hpp"
#include "filters/methods/sampling.hpp"

namespace lpf {
namespace {

class AutoFilter final : public Filter {
 public:
  AutoFilter(const Episode& episode, const FilterOptions& options, bool budgeted)
      : episode_(episode),
        options_(options),
        usual_{static_cast<double>(particle_count(options, default_particles))},
        effort_(usual_),
        budgeted_(budgeted) {
    start({});
  }

  void advance() override {
    persist({}, [&] { tracker_->advance(); });
  }

  Estimate estimate(std::span<const Formula> formulas) override {
    Estimate found;
    persist(formulas, [&] { found = tracker_->estimate(formulas); });
    effort_ = usual_;
    answered_ = true;
    return found;
  }

 private:
  void start(Plan plan) {
    tracker_.reset();
    tracker_ = std::make_unique<Tracker>(episode_, std::move(plan), effort_, exact_work(), options_.limits,
                                         Random(options_.seed, passes_++));
    answered_ = false;
  }

  [[nodiscard]] double exact_work() const { return budgeted_ ? effort_.exact_work() : unlimited_work; }

  void persist(std::span<const Formula> formulas, absl::FunctionRef<void()> work) {
    for (bool replay = false;; replay = true) {
      try {
        if (replay) tracker_->advance();
        return work();
      } catch (const Setback& setback) {
        tracker_.reset();
        learn_from(setback);
        start(hard_.empty() && !one_part_ ? Plan() : make_plan(formulas));
      }
    }
  }

  void learn_from(const Setback& setback) {
    using Cause = Setback::Cause;
    hard_.insert(hard_.end(), setback.hard.begin(), setback.hard.end());
    if (setback.cause == Cause::too_hard || setback.cause == Cause::parts_met) {
      // Parts that keep meeting would have the trace replayed without end, so they become one.
      one_part_ = one_part_ || ++plans_ > 3;
    }
    if (setback.cause != Cause::particles_lost) return;
    if (is_refuted(setback.position)) episode_.refuse(setback.position);
    // Particles that were following a stream could not look ahead; the first replay has that to gain.
    if (answered_) return;
    effort_.particles *= 4;
    hard_.clear();
    plans_ = 0;
    one_part_ = false;
  }

  // Any factors that are impossible together prove it, so ever longer stretches before the step are tried.
  [[nodiscard]] bool is_refuted(std::size_t position) const {
    Network network(episode_);
    while (fill_window(network, episode_, position + 1, options_.limits)) {
      network.factors.erase(network.factors.begin(), network.factors.end() - std::ssize(network.factors) / 2);
    }
    const std::span<const Factor> factors = network.factors;
    for (std::size_t count = 4;; count *= 2) {
      const Solution solution = eliminate(network.latents, {}, factors.last(std::min(count, factors.size())),
                                          {}, exact_work(), options_.limits);
      if (solution.total.zero() || !solution.unsolved.empty() || count >= factors.size())
        return solution.total.zero();
    }
  }

  [[nodiscard]] Plan make_plan(std::span<const Formula> formulas) const {
    Network network(episode_);
    Survey survey;
    while (fill_window(network, episode_, episode_.size(), options_.limits)) {
      survey.add(std::exchange(network.factors, {}), network.latents);
      network.recycle({});
    }
    survey.add(network.factors, network.latents);
    const std::size_t first_extra = network.factors.size();
    network.express(formulas);
    survey.connect(std::span(network.factors).subspan(first_extra), network.latents);
    // Hidden atoms mostly record the past. They never die, so they would swell any cluster.
    std::vector<bool> hidden(episode_.atoms().size());
    for (Atom atom = 0; atom < hidden.size(); ++atom) hidden[atom] = episode_.atoms().is_hidden(atom);
    return survey.plan(hard_, hidden, one_part_);
  }

  const Episode& episode_;
  FilterOptions options_;
  Effort usual_;
  Effort effort_;
  bool budgeted_;
  std::unique_ptr<Tracker> tracker_;
  std::vector<Slot> hard_;
  std::uint64_t passes_ = 0;
  int plans_ = 0;
  bool one_part_ = false;
  bool answered_ = false;
};

}  // namespace

std::unique_ptr<Filter> make_auto(const Episode& episode, const FilterOptions& options) {
  return std::make_unique<AutoFilter>(episode, options, true);
}

std::unique_ptr<Filter> make_exact(const Episode& episode, const FilterOptions& options) {
  return std::make_unique<AutoFilter>(episode, options, false);
}

}  // namespace lpf
