#include <fmt/core.h>

#include <chrono>

#include "runner/analysis/summary.hpp"
#include "runner/benchmarks/benchmark.hpp"
#include "runner/cli/sweep_commands.hpp"
#include "runner/sweep/execute.hpp"
#include "runner/system/signals.hpp"
#include "runner/system/threads.hpp"

namespace lpf {
namespace {

using namespace runner;
namespace fs = std::filesystem;

constexpr std::size_t most_rows_printed = 100;

struct Arguments {
  std::string config;
  std::string out;
  std::uint64_t threads = 0;
  std::string shard = "0/1";
  std::vector<std::string> changes;
  std::string skip;
  bool dry_run = false;
  bool retry = false;
  bool fresh = false;
};

fs::path output_path(const Arguments& arguments, const Config& config, Shard shard) {
  if (!arguments.out.empty()) return arguments.out;
  if (shard.count == 1) return config.default_output();
  return config.default_output().replace_extension(fmt::format(".{}-of-{}.h5", shard.index, shard.count));
}

std::unique_ptr<Backlog> find_backlog(const Arguments& arguments, const Sweep& sweep, const fs::path& path) {
  std::vector<fs::path> stored = arguments.skip.empty() ? std::vector<fs::path>{} : files_of(arguments.skip);
  if (!arguments.fresh) std::ranges::move(files_of(path), std::back_inserter(stored));
  return std::make_unique<Backlog>(sweep, stored, parse_shard(arguments.shard), arguments.retry);
}

// Results that do not match are moved out of the way only if asked, or if the name was lpf's own choice.
std::unique_ptr<Backlog> claim_backlog(const Arguments& arguments, const Sweep& sweep, Output& output) {
  try {
    if (!arguments.fresh) return find_backlog(arguments, sweep, output.path());
  } catch (const Mismatch& mismatch) {
    if (!arguments.out.empty() || !arguments.skip.empty()) {
      throw InputError(
          fmt::format("{}\nGive another --out, or --fresh to set the old results aside.", mismatch.what()));
    }
    fmt::print(stderr, "{}\n", mismatch.what());
  }
  if (!files_of(output.path()).empty()) {
    fmt::print(stderr, "The earlier results are now in {}.\n", output.set_aside().string());
  }
  return find_backlog(arguments, sweep, output.path());
}

int dry_run(const Arguments& arguments, const Sweep& sweep, const fs::path& path) {
  const PlanSize size = size_of(sweep.plan);
  fmt::print("{} runs in {} trials ({} scenarios, {} settings)\n", size.runs, size.trials,
             sweep.scenarios.size(), sweep.settings.size());
  try {
    fmt::print("{} to do for {}\n", find_backlog(arguments, sweep, path)->size().runs, path.string());
  } catch (const Mismatch& mismatch) {
    fmt::print("{}\n", mismatch.what());
  }
  return status::done;
}

int print_summary(const fs::path& path) {
  const Experiment experiment = read_sweep_results(path);
  const Coverage& coverage = experiment.coverage;
  for (const TextTable& table : summarise(experiment)) fmt::print("{}\n", render(table, most_rows_printed));
  fmt::print("{}: {}\n", path.string(), describe(coverage.counts));
  std::fflush(stdout);
  for (const std::string& message : experiment.messages) fmt::print(stderr, "{}\n", message);
  if (coverage.unplanned > 0) {
    fmt::print(stderr, "It also keeps {} runs that this config no longer lists.\n", coverage.unplanned);
  }
  if (coverage.counts[std::to_underlying(Status::impossible)] > 0) return status::impossible;
  if (coverage.failures() == 0) return status::done;
  fmt::print(stderr, "{} runs failed; --retry does them again.\n", coverage.failures());
  return status::some_failed;
}

int run(const Arguments& arguments, const Catalogue& catalogue) {
  const auto start = std::chrono::steady_clock::now();
  Config config = read_config(read_source(arguments.config), arguments.changes);
  if (const Json* benchmark = config.json.find("benchmark")) {
    if (parse_shard(arguments.shard).count > 1 || !arguments.skip.empty()) {
      benchmark->fail_at_key("a benchmark runs whole, so it takes neither --shard nor --skip");
    }
    run_benchmark(
        config, catalogue.methods,
        {output_path(arguments, config, {}), arguments.threads, arguments.dry_run, arguments.fresh});
    return status::done;
  }
  const Sweep sweep = read_sweep(std::move(config), catalogue.methods, catalogue.families);
  const fs::path path = output_path(arguments, sweep.config, parse_shard(arguments.shard));
  if (arguments.dry_run) return dry_run(arguments, sweep, path);

  std::atomic<bool>& stop = catch_stop_signals();
  Output output(path);
  std::unique_ptr<Backlog> backlog = claim_backlog(arguments, sweep, output);
  const std::uint64_t wanted = backlog->size().runs;
  std::uint64_t finished = 0;
  with_threads(arguments.threads, [&] { finished = execute(sweep, std::move(backlog), output, stop); });
  if (finished < wanted) {
    throw Exhausted(Resource::stopped,
                    fmt::format("stopped with {} more runs saved in {}; the same command does the other {}",
                                finished, path.string(), wanted - finished));
  }
  fmt::print(stderr, "{} new runs in {:.1f} s\n", finished,
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return print_summary(path);
}

}  // namespace

Command run_sweep_command(const Catalogue& catalogue) {
  const auto arguments = std::make_shared<Arguments>();
  return {"run",
          "Run a sweep, or what is still missing of it, and print a summary",
          "lpf run configs/talk.json --set trials=10 --out results/quick.h5",
          {{"CONFIG", "The sweep, in JSON", &arguments->config, true},
           {"--out", "The result file; by default results/NAME.h5", &arguments->out},
           {"--threads", "How many threads to use; by default one for each core", &arguments->threads},
           {"--shard", "I/N: run only the I-th of N shares, counting from 0", &arguments->shard},
           {"--set", "KEY=VALUE: change the config, as in model.fluents=8,12", &arguments->changes},
           {"--dry-run", "Check the config and count the runs", &arguments->dry_run},
           {"--retry", "Also do again the runs that failed or passed a limit", &arguments->retry},
           {"--fresh", "Move earlier results aside and start anew", &arguments->fresh},
           {"--skip", "Leave out the runs that this other result file holds", &arguments->skip}},
          [arguments, &catalogue] { return run(*arguments, catalogue); }};
}

}  // namespace lpf
