// `exact`: variable elimination on the model unrolled over the trace.
#include "filters/methods/exact/exact_belief.hpp"
#include "filters/methods/methods.hpp"

namespace lpf {
namespace {

class ExactFilter final : public Filter {
 public:
  ExactFilter(const Episode& episode, const Limits& limits)
      : episode_(episode),
        limits_(limits),
        network_(episode),
        belief_(episode, network_.latents, limits, unlimited_work) {}

  void advance() override {
    if (asked_) forget_past();
    while (network_.position() < episode_.size()) {
      limits_.check_time();
      network_.extend();
      for (Factor& factor : network_.factors) belief_.add(std::move(factor));
      network_.factors.clear();
      if (belief_.pending() < max_pending_factors || network_.position() < episode_.prior_size()) continue;
      belief_.solve({}, {});
      forget_past();
    }
  }

  Estimate estimate(std::span<const Formula> formulas) override {
    const std::vector<Literal> literals = network_.express(formulas);
    Solution solution =
        belief_.solve(std::exchange(network_.factors, {}), latents_of(literals, network_.latents));
    asked_ = true;
    Estimate estimate{.exact = true, .log_evidence = solution.total.log()};
    for (const Literal& literal : literals) {
      estimate.probabilities.push_back(
          probability_of(literal, solution.marginals[literal.latent], network_.latents));
    }
    return estimate;
  }

 private:
  void forget_past() {
    belief_.forget_past();
    std::vector<bool> in_use;
    belief_.mark_in_use(in_use);
    network_.recycle(in_use);
    asked_ = false;
  }

  const Episode& episode_;
  Limits limits_;
  Network network_;
  ExactBelief belief_;
  bool asked_ = false;
};

}  // namespace

std::unique_ptr<Filter> make_exact(const Episode& episode, const FilterOptions& options) {
  return std::make_unique<ExactFilter>(episode, options.limits);
}

}  // namespace lpf
