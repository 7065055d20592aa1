#include <fmt/format.h>

#include "runner/cli/sweep_commands.hpp"
#include "runner/cluster/slurm.hpp"
#include "runner/sweep/execute.hpp"

namespace lpf {
namespace {

using namespace runner;
namespace fs = std::filesystem;

struct Arguments {
  std::string config;
  std::string out;
  std::vector<std::string> changes;
  bool print = false;
  Submission submission{.shards = 16};
};

int submit_sweep(const Arguments& arguments, const Catalogue& catalogue) {
  Submission submission = arguments.submission;
  if (submission.shards == 0 || submission.threads == 0)
    throw InputError("--shards and --threads must be 1 or more");
  for (const std::string& option : submission.sbatch_options) {
    if (option == "-a" || option.starts_with("--array")) {
      throw InputError(fmt::format("'{}' is lpf's to set; give --shards", option));
    }
  }
  Config config = read_config(read_source(arguments.config), arguments.changes);
  const Sweep sweep = read_sweep(std::move(config), catalogue.methods, catalogue.families);
  submission.config = {sweep.config.json, fs::current_path() / sweep.config.folder};
  submission.program = fs::read_symlink("/proc/self/exe");
  submission.out =
      fs::absolute(arguments.out.empty() ? sweep.config.default_output() : fs::path(arguments.out));
  submission.shards = std::min(submission.shards, size_of(sweep.plan).trials);

  // Shards of another plan, build or count must not be taken for this one's.
  const Backlog backlog(sweep, files_of(submission.out), {}, submission.retry);
  const std::uint64_t identity =
      hash_text(backlog.attributes().at("plan") + backlog.attributes().at("build"));
  submission.folder =
      shards_folder(submission.out) / fmt::format("{}-{:08x}", submission.shards, identity >> 32);
  if (arguments.print) {
    fmt::print("{}", batch_script(submission));
  } else if (backlog.size().runs == 0) {
    fmt::print("{} is complete, so nothing was submitted.\n", submission.out.string());
  } else {
    const std::vector<std::string> jobs = submit(submission);
    fmt::print("{} runs in {} shards\narrays: {}\nmerge: {}\nlogs: {}\n", backlog.size().runs,
               submission.shards, fmt::join(jobs.begin(), jobs.end() - 1, " "), jobs.back(),
               submission.folder.string());
  }
  return status::done;
}

}  // namespace

Command submit_command(const Catalogue& catalogue) {
  const auto arguments = std::make_shared<Arguments>();
  Submission& submission = arguments->submission;
  return {"submit",
          "Run a sweep, or what is still missing of it, on Slurm",
          "lpf submit configs/talk.json --shards 200 --threads 4 -- --time=2:00:00 --partition=short",
          {{"CONFIG", "The sweep, in JSON", &arguments->config, true},
           {"SBATCH", "After --, options to pass to sbatch", &submission.sbatch_options},
           {"--out", "The merged result file; by default results/NAME.h5", &arguments->out},
           {"--shards", "How many tasks share the work; 16 by default", &submission.shards},
           {"--threads", "Cores for each task; 1 by default", &submission.threads},
           {"--warning", "Save and requeue this many seconds before the time limit; 60 by default",
            &submission.warning_seconds},
           {"--set", "KEY=VALUE: change the config, as in trials=1000", &arguments->changes},
           {"--retry", "Also do again the runs that failed or passed a limit", &submission.retry},
           {"--print", "Show the batch script and submit nothing", &arguments->print}},
          [arguments, &catalogue] { return submit_sweep(*arguments, catalogue); }};
}

}  // namespace lpf
