// Small runs from config to joined file, so that the graph and the writer are a large share of the time.
#include <benchmark/benchmark.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include "runner/sweep/execute.hpp"

namespace lpf::runner {
namespace {

void runner(benchmark::State& state) {
  const std::vector<Method> methods = built_in_methods();
  const std::vector<Family> families = built_in_families();
  const Source config{"small.json", R"({"model": {"family": "safe"}, "steps": 2, "trials": 1000,
                                        "methods": "smc", "particles": {"from": 1, "to": 50}})"};
  const Sweep sweep = read_sweep(read_config(config), methods, families);
  const auto path =
      std::filesystem::temp_directory_path() / ("lpf-benchmark-" + std::to_string(getpid()) + ".h5");
  tbb::task_arena arena(static_cast<int>(state.range(0)));
  std::atomic<bool> stop = false;
  std::uint64_t runs = 0;
  for ([[maybe_unused]] auto iteration : state) {
    Output output(path);
    auto backlog = std::make_unique<Backlog>(sweep, files_of(path), Shard{}, false);
    runs += arena.execute([&] { return execute(sweep, std::move(backlog), output, stop); });
    std::filesystem::remove(path);
  }
  state.counters["runs"] = benchmark::Counter(static_cast<double>(runs), benchmark::Counter::kIsRate);
}

BENCHMARK(runner)->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace lpf::runner
