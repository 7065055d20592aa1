// The whole of lpf, with one more method and one more model family.
#include <algorithm>
#include <cmath>

#include "filters/lpf.hpp"
#include "filters/model/world.hpp"
#include "runner/cli/program.hpp"

namespace {

// Likelihood weighting: independent runs of the model, each weighed by its evidence, never resampled.
class Weighting : public lpf::Filter {
 public:
  Weighting(const lpf::Episode& episode, const lpf::FilterOptions& options)
      : episode_(episode), limits_(options.limits), random_(options.seed), position_(episode.prior_size()) {
    const std::size_t count = options.particles == 0 ? 1000 : options.particles;
    limits_.check_memory(static_cast<double>(count) *
                         static_cast<double>(sizeof(Run) + episode.atoms().size()));
    for (std::size_t i = 0; i < count; ++i) runs_.push_back({lpf::draw_state(episode, random_)});
  }

  void advance() override {
    for (; position_ < episode_.size(); ++position_) {
      limits_.check_time();
      const lpf::Step& step = episode_.step(position_);
      for (Run& run : runs_)
        run.log_weight += lpf::take_step(run.state, step, lpf::draw_picks(step, random_)).log();
    }
  }

  lpf::Estimate estimate(std::span<const lpf::Formula> formulas) override {
    const double most = std::ranges::max(runs_, {}, &Run::log_weight).log_weight;
    if (std::isinf(most)) throw lpf::Exhausted(lpf::Resource::particles, "no run fits the trace");
    const lpf::Circuit circuit(episode_.formulas(), formulas);
    lpf::Estimate result{.probabilities = std::vector<double>(formulas.size())};
    double total = 0;
    double squares = 0;
    for (const Run& run : runs_) {
      const double weight = std::exp(run.log_weight - most);
      total += weight;
      squares += weight * weight;
      const std::vector<bool> values = lpf::holds(run.state, circuit);
      for (std::size_t i = 0; i < values.size(); ++i) result.probabilities[i] += values[i] ? weight : 0;
    }
    for (double& probability : result.probabilities) {
      probability /= total;
      result.errors.push_back(std::sqrt(probability * (1 - probability) * squares) / total);
    }
    result.log_evidence = most + std::log(total / static_cast<double>(runs_.size()));
    return result;
  }

 private:
  struct Run {
    lpf::State state;
    double log_weight = 0;
  };

  const lpf::Episode& episode_;
  lpf::Limits limits_;
  lpf::Random random_;
  std::size_t position_;
  std::vector<Run> runs_;
};

lpf::Instance coins(const lpf::FamilyValues& values, std::size_t /*steps*/, std::uint64_t /*seed*/) {
  std::string text = R"(
    (define (domain coins)
      (:predicates (heads ?c))
      (:action toss :parameters (?c)
        :effect (oneof (heads ?c) (not (heads ?c))) :observe (probabilistic 0.8 (heads ?c))))
    (define (problem table) (:objects)";
  for (int coin = 0; coin < values.at("coins"); ++coin) text += " c" + std::to_string(coin);
  return {.sources = {.domain = {"coins.pddl", text + "))"}}};
}

}  // namespace

int main(int argc, char** argv) {
  lpf::Catalogue catalogue;
  catalogue.methods.push_back({.name = "weighting",
                               .summary = "likelihood weighting",
                               .make = [](const lpf::Episode& episode, const lpf::FilterOptions& options) {
                                 return std::make_unique<Weighting>(episode, options);
                               }});
  catalogue.families.push_back(
      {.name = "coins",
       .summary = "Toss coins and glance at them",
       .parameters = {{.name = "coins", .meaning = "how many", .standard = 3, .least = 1, .most = 1000}},
       .generate = coins});
  return lpf::run_program(argc, argv, catalogue);
}
