#include "runner/sweep/trial.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "filters/logic/errors.hpp"

namespace lpf::runner {
namespace {

using Clock = std::chrono::steady_clock;

// What a trial's seed is used for. Filters use their setting's id.
constexpr std::uint64_t model_stream = 0;
constexpr std::uint64_t walk_stream = 1;

std::uint64_t seed_for(const Sweep& sweep, const Trial& trial, std::uint64_t stream) {
  return combine(combine(sweep.scenarios[trial.planned.scenario].seed, trial.planned.number), stream);
}

Status status_for(Resource resource) {
  if (resource == Resource::time) return Status::timeout;
  if (resource == Resource::memory) return Status::memory;
  if (resource == Resource::particles) return Status::collapsed;
  return resource == Resource::stopped ? Status::skipped : Status::error;
}

// Isolated, or a thread that waits inside one filter would take up another run and be timed for both.
template <typename Work>
Outcome guarded(Work work) {
  try {
    return {.status = Status::ok, .estimate = tbb::this_task_arena::isolate(work)};
  } catch (const Exhausted& error) {
    return {status_for(error.resource()), error.what()};
  } catch (const ImpossibleTrace& error) {
    return {Status::impossible, error.what()};
  } catch (const std::bad_alloc&) {
    return {Status::memory, "out of memory"};
  } catch (const std::exception& error) {
    return {Status::error, error.what()};
  }
}

Outcome attempt(const Method& method, const Trial& trial, FilterOptions options, const Allowance& allowance,
                const std::atomic<bool>& stop) {
  if (stop) return {};
  const Clock::time_point start = Clock::now();
  options.limits = {.memory = allowance.memory, .stop = &stop};
  if (allowance.seconds) {
    options.limits.deadline = start + std::chrono::duration_cast<Clock::duration>(
                                          std::chrono::duration<double>(*allowance.seconds));
  }
  Outcome outcome = guarded([&] {
    Estimate estimate = run_filter(method, *trial.episode, trial.formulas, options);
    // A method looks at the clock only now and then, but one that ends late is late all the same.
    Limits{.deadline = options.limits.deadline}.check_time();
    if (estimate.probabilities.size() != trial.formulas.size() ||
        !std::ranges::all_of(estimate.probabilities, [](double p) { return std::isfinite(p); })) {
      throw std::runtime_error("the method did not give a probability for each formula");
    }
    return estimate;
  });
  outcome.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return outcome;
}

void load(const Scenario& scenario, std::uint64_t seed, SharedModel& model) {
  const std::scoped_lock lock(model.loading);
  if (model.episode) return;
  Instance instance = scenario.instance(seed);
  model.walk = std::move(instance.walk);
  model.episode.emplace(load_model(instance.sources));
}

void prepare(const Sweep& sweep, Trial& trial) {
  const Scenario& scenario = sweep.scenarios[trial.planned.scenario];
  SharedModel own;
  const bool seeded = scenario.family != nullptr && scenario.family->seeded;
  SharedModel& model = seeded ? own : *trial.shared;
  // A recorded trace belongs to one model, so its trials differ only in the filters' seeds.
  load(scenario, scenario.trace ? 0 : seed_for(sweep, trial, model_stream), model);
  Episode& episode =
      seeded ? trial.episode.emplace(std::move(*own.episode)) : trial.episode.emplace(*model.episode);
  if (scenario.trace) {
    episode.append(*scenario.trace);
    trial.trace = scenario.trace->text;
  } else {
    Simulation simulation =
        simulate(episode, scenario.steps, seed_for(sweep, trial, walk_stream), model.walk);
    trial.trace = std::move(simulation.trace);
    trial.truth.assign(simulation.truth.begin(), simulation.truth.end());
  }
  trial.formulas = episode.fluents();
  trial.fluent_count = trial.formulas.size();
  for (std::size_t i = 0; i < trial.fluent_count; ++i) (trial.names += episode.fluent_name(i)) += '\n';
  std::ranges::copy(ground_queries(scenario, episode), std::back_inserter(trial.formulas));
  for (const Json& query : scenario.queries) {
    std::ranges::replace_copy(query.text, std::back_inserter(trial.names), '\n', ' ');
    trial.names += '\n';
  }
}

double bernoulli_divergence(double exact, double estimate) {
  constexpr double margin = 1e-6;
  const double p = std::clamp(exact, margin, 1 - margin);
  const double q = std::clamp(estimate, margin, 1 - margin);
  // Rounding can take the sum just below 0.
  return std::max(0.0, p * std::log(p / q) + (1 - p) * std::log((1 - p) / (1 - q)));
}

double largest_gap(std::span<const double> left, std::span<const double> right) {
  double gap = 0;
  for (std::size_t i = 0; i < left.size(); ++i) gap = std::max(gap, std::abs(left[i] - right[i]));
  return gap;
}

}  // namespace

std::string_view Trial::reference() const {
  if (baseline.status == Status::ok) return "exact";
  return truth.empty() ? "none" : "truth";
}

void make_trial(const Sweep& sweep, Trial& trial) {
  Outcome outcome = guarded([&] {
    prepare(sweep, trial);
    return Estimate{};
  });
  if (outcome.status != Status::ok) trial.fault = std::move(outcome);
}

void compute_baseline(const Sweep& sweep, Trial& trial, const std::atomic<bool>& stop) {
  if (!trial.fault && sweep.scenarios[trial.planned.scenario].exact_reference) {
    trial.baseline = attempt(sweep.baseline, trial, {}, sweep.baseline_allowance, stop);
    if (trial.baseline.status == Status::impossible)
      trial.fault = {Status::impossible, trial.baseline.message};
  }
  if (trial.fault) trial.baseline = *trial.fault;
}

Outcome run_setting(const Sweep& sweep, const Trial& trial, std::size_t setting,
                    const std::atomic<bool>& stop) {
  if (trial.fault) return *trial.fault;
  FilterOptions options = sweep.settings[setting].options;
  options.seed = seed_for(sweep, trial, sweep.plan.settings[setting].id);
  return attempt(*sweep.settings[setting].method, trial, options, sweep.run_allowance, stop);
}

Scores score(std::span<const double> estimate, std::span<const double> exact, std::span<const double> truth,
             std::size_t fluent_count) {
  const auto mean = [&](auto term) {
    double sum = 0;
    for (std::size_t i = 0; i < fluent_count; ++i) sum += term(i);
    return sum / static_cast<double>(std::max<std::size_t>(1, fluent_count));
  };
  Scores scores;
  if (!truth.empty()) {
    scores.brier = mean([&](std::size_t i) { return (estimate[i] - truth[i]) * (estimate[i] - truth[i]); });
  }
  if (exact.empty()) return scores;
  scores.kl = mean([&](std::size_t i) { return bernoulli_divergence(exact[i], estimate[i]); });
  scores.max_error = largest_gap(estimate.first(fluent_count), exact);
  if (estimate.size() > fluent_count) {
    scores.query_error = largest_gap(estimate.subspan(fluent_count), exact.subspan(fluent_count));
  }
  return scores;
}

}  // namespace lpf::runner
