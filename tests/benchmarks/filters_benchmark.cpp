// Items per second are particle-steps for the samplers, and steps for everything else.
#include <absl/strings/str_split.h>
#include <benchmark/benchmark.h>
#include <oneapi/tbb/task_arena.h>

#include "filters/methods/filter.hpp"
#include "filters/model/families.hpp"
#include "filters/model/prior_belief.hpp"

namespace lpf {
namespace {

Instance instance_of(const std::string& name, const FamilyValues& values, std::size_t steps,
                     std::uint64_t seed) {
  const std::vector<Family> families = built_in_families();
  return std::ranges::find(families, name, &Family::name)->generate(values, steps, seed);
}

// Several models, since one random model says little of the family.
std::vector<Episode> episodes(const std::string& name, const FamilyValues& values, std::size_t steps,
                              std::size_t count) {
  std::vector<Episode> made;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const Instance instance = instance_of(name, values, steps, seed);
    simulate(made.emplace_back(load_model(instance.sources)), steps, seed, instance.walk);
  }
  return made;
}

std::vector<Episode> random_episodes(std::int64_t fluents, std::size_t steps, std::size_t count) {
  return episodes("random", {{"fluents", fluents}, {"accuracy", 1}}, steps, count);
}

void time_method(benchmark::State& state, const std::string& name, const std::vector<Episode>& traces,
                 std::size_t particles, int threads) {
  const Method method = find_method(built_in_methods(), name);
  tbb::task_arena arena(threads);
  while (state.KeepRunning()) {
    for (const Episode& episode : traces) {
      arena.execute([&] {
        benchmark::DoNotOptimize(run_filter(method, episode, episode.fluents(), {.particles = particles}));
      });
    }
  }
  state.SetItemsProcessed(
      state.iterations() * std::ssize(traces) *
      static_cast<std::int64_t>(traces[0].action_count() * std::max<std::size_t>(particles, 1)));
}

void sampler(benchmark::State& state, const char* name) {
  time_method(state, name, random_episodes(10, state.range(0), 4), state.range(1),
              static_cast<int>(state.range(2)));
}

template <std::int64_t Many>
void sizes(benchmark::internal::Benchmark* cases) {
  cases->ArgNames({"steps", "particles", "threads"})->UseRealTime()->Unit(benchmark::kMillisecond);
  cases->Args({10, Many / 10, 1})
      ->Args({25, Many / 10, 1})
      ->Args({50, Many / 10, 1})
      ->Args({25, Many, 1})
      ->Args({25, Many, 2});
}

BENCHMARK_CAPTURE(sampler, smc, "smc")->Apply(sizes<1'000'000>);
BENCHMARK_CAPTURE(sampler, scai, "scai")->Apply(sizes<100'000>);
BENCHMARK_CAPTURE(sampler, sr_actions, "sr-actions")->Apply(sizes<100'000>);
BENCHMARK_CAPTURE(sampler, s_actions, "s-actions")->Apply(sizes<100'000>);

void on_random(benchmark::State& state, const char* name) {
  time_method(state, name, random_episodes(state.range(0), state.range(1), 4), 0, 1);
}
BENCHMARK_CAPTURE(on_random, exact, "exact")
    ->ArgNames({"fluents", "steps"})
    ->Args({10, 50})
    ->Args({10, 500})
    ->Args({20, 50})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(on_random, paths, "paths")
    ->ArgNames({"fluents", "steps"})
    ->Args({10, 8})
    ->Unit(benchmark::kMillisecond);

void auto_on_briefcase(benchmark::State& state) {
  const FamilyValues values{{"items", state.range(0)}, {"rooms", 8}, {"accuracy", 0.9}};
  time_method(state, "auto", episodes("briefcase", values, state.range(1), 1), 0,
              static_cast<int>(state.range(2)));
}
BENCHMARK(auto_on_briefcase)
    ->ArgNames({"items", "steps", "threads"})
    ->Args({2, 200, 1})
    ->Args({20, 200, 1})
    ->Args({20, 200, 2})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

// Items per second are combinations.
void load_and_ground(benchmark::State& state) {
  const Instance safe = instance_of("safe", {{"combinations", state.range(0)}, {"accuracy", 0.9}}, 0, 1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(Episode(load_model(safe.sources)));
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(load_and_ground)->ArgName("combinations")->Arg(10)->Arg(10'000)->Unit(benchmark::kMillisecond);

Instance briefcase(std::int64_t items) {
  return instance_of("briefcase", {{"items", items}, {"rooms", 4}, {"accuracy", 0.9}}, 0, 1);
}

void simulation(benchmark::State& state) {
  const Instance instance = briefcase(state.range(0));
  const Episode start(load_model(instance.sources));
  while (state.KeepRunning()) {
    Episode episode = start;
    benchmark::DoNotOptimize(simulate(episode, 1000, 1, instance.walk));
  }
  state.SetItemsProcessed(state.iterations() * 1000);
}
BENCHMARK(simulation)->ArgName("items")->Arg(3)->Arg(100)->Unit(benchmark::kMillisecond);

// Every marginal after every line, as a program that watches a log would ask.
void stream(benchmark::State& state) {
  const Instance instance = briefcase(state.range(0));
  const Episode start(load_model(instance.sources));
  Episode walked = start;
  const std::vector<std::string> lines =
      absl::StrSplit(simulate(walked, 100, 1, instance.walk).trace, '\n', absl::SkipEmpty());
  const Method method = find_method(built_in_methods(), "auto");
  tbb::task_arena arena(1);
  const auto follow = [&] {
    Episode episode = start;
    const std::unique_ptr<Filter> filter = method.make(episode, {});
    for (const std::string& line : lines) {
      episode.append({"log", line});
      filter->advance();
      benchmark::DoNotOptimize(filter->estimate(episode.fluents()));
    }
  };
  while (state.KeepRunning()) arena.execute(follow);
  state.SetItemsProcessed(state.iterations() * 100);
}
BENCHMARK(stream)->ArgName("items")->Arg(3)->Arg(15)->Unit(benchmark::kMillisecond);

// One particle's likeliest outcomes substituted through a trace, with nothing cached.
void regression(benchmark::State& state) {
  const Episode episode = random_episodes(10, 25, 1)[0];
  while (state.KeepRunning()) {
    Diagrams diagrams;
    Belief belief = prior_belief(episode, diagrams, {});
    Regressor regressor(diagrams);
    for (std::size_t position = episode.prior_size(); position < episode.size(); ++position) {
      const auto take = [&] {
        Belief next = belief;
        regressor.take(next, episode.step(position), std::array{Pick{}});
        belief = std::move(next);
      };
      if (episode.starts_action(position))
        with_room(diagrams, regressor, {}, take, [&] { belief.keep_in(diagrams); });
    }
  }
  state.SetItemsProcessed(state.iterations() * 25);
}
BENCHMARK(regression);

// Every marginal of a chain prior by weighted counting, with nothing cached.
void prior_evaluation(benchmark::State& state) {
  const Episode episode = random_episodes(state.range(0), 0, 1)[0];
  const Method paths = find_method(built_in_methods(), "paths");
  while (state.KeepRunning()) benchmark::DoNotOptimize(run_filter(paths, episode, episode.fluents()));
}
BENCHMARK(prior_evaluation)->ArgName("fluents")->Arg(10)->Arg(100);

}  // namespace
}  // namespace lpf
