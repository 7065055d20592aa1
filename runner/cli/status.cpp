#include <fmt/core.h>

#include <algorithm>

#include "runner/analysis/summary.hpp"
#include "runner/cli/sweep_commands.hpp"
#include "runner/cluster/slurm.hpp"
#include "runner/store/output.hpp"
#include "runner/store/provenance.hpp"

namespace lpf {
namespace {

using namespace runner;
namespace fs = std::filesystem;

// The folder of the latest submission, unless the output has been written since.
std::optional<fs::path> unmerged_submission(const fs::path& out) {
  const std::vector<fs::path> files = files_of(out);
  fs::file_time_type latest = files.empty() ? fs::file_time_type::min() : fs::last_write_time(files.back());
  std::optional<fs::path> found;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(shards_folder(out), absent)) {
    if (!entry.is_directory() || entry.last_write_time() <= latest) continue;
    latest = entry.last_write_time();
    found = entry.path();
  }
  return found;
}

int show_status(const fs::path& given) {
  const fs::path out =
      given.extension() == ".json" ? read_config(read_source(given)).default_output() : given;
  const std::optional<fs::path> submission = unmerged_submission(out);
  std::vector<fs::path> outputs = submission ? outputs_in(*submission) : std::vector<fs::path>{};
  if (submission) fmt::print("{} shards have started in {}\n", outputs.size(), submission->string());
  outputs.insert(outputs.begin(), out);
  if (const auto busy = std::ranges::count_if(outputs, Output::is_busy); busy > 0) {
    fmt::print("Processes at work on it: {}\n", busy);
  }
  if (submission && outputs.size() == 1 && files_of(out).empty()) return status::done;

  const Results results = Results::open(outputs);
  const Attributes& attributes = results.attributes();
  fmt::print("{}: '{}' from lpf {}, commit {}\n", out.string(), attribute(attributes, "name"),
             attribute(attributes, "version"), attribute(attributes, "commit"));
  if (!results.has_plan()) {
    fmt::print("{} rows\n", results.shape("runs").rows);
    return status::done;
  }
  const Coverage coverage = results.coverage();
  fmt::print("{}\n{}", describe(coverage.counts),
             coverage.missing == 0 ? "None is missing.\n" : describe_missing(coverage));
  return status::done;
}

}  // namespace

Command status_command() {
  const auto file = std::make_shared<std::string>();
  return {"status",
          "Say how far a sweep has got, here or on a cluster",
          "lpf status results/talk.h5",
          {{"FILE", "The result file, or the config if the file has its default name", file.get(), true}},
          [file] { return show_status(*file); }};
}

}  // namespace lpf
