#include "runner/cluster/slurm.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "filters/logic/errors.hpp"
#include "runner/system/files.hpp"
#include "runner/system/process.hpp"

namespace lpf::runner {
namespace {

// A run that outlasts the job's time limit would otherwise be requeued for ever.
constexpr int most_requeues = 50;

// Users' text appears only in single quotes after the directives, where neither Slurm nor the shell reads it.
constexpr std::string_view script_form = R"(#!/bin/bash
#SBATCH --job-name={job_name}
#SBATCH --cpus-per-task={threads}
#SBATCH --signal=B:USR1@{warning}
#SBATCH --requeue
#SBATCH --open-mode=append
# The argument is the number of the array's first shard, or "merge".
set -u
lpf={program}
out={out}
folder={folder}
config={config}

if [ "$1" = merge ]; then
  trap '' USR1
  exec "$lpf" merge "$out" "$folder"
fi

shard=$(($1 + SLURM_ARRAY_TASK_ID))
warned=false
trap 'warned=true; kill -USR1 $!' USR1
trap 'kill -TERM $!' TERM
"$lpf" run - --out "$folder/$shard.h5" --skip "$out" --shard "$shard/{shards}"{retry} \
  --threads "$SLURM_CPUS_PER_TASK" <<<"$config" &
# A trapped signal ends the wait early, while lpf is still saving.
while kill -0 $! 2>/dev/null; do wait $!; done
wait $!
status=$?
if $warned && [ $status -ge 4 ] && [ "${{SLURM_RESTART_COUNT:-0}}" -lt {most_requeues} ]; then
  scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
fi
exit $status
)";

std::string shell_word(const std::string& text) {
  return "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
}

std::uint64_t number_after(const std::string& text, std::string_view key, std::uint64_t otherwise) {
  const std::size_t at = text.find(key);
  if (at == std::string::npos) return otherwise;
  return std::strtoull(text.c_str() + text.find('=', at) + 1, nullptr, 10);
}

// Slurm expands % in a log's name, unless that has a backslash; then it only unescapes those.
std::string log_pattern(const std::string& folder) {
  return folder.contains('\\') ? absl::StrReplaceAll(folder, {{"\\", "\\\\"}})
                               : absl::StrReplaceAll(folder, {{"%", "%%"}});
}

// The user's options come after ours where they may overrule us, and before where they may not.
std::string sbatch(const Submission& submission, const std::string& log, const std::string& role,
                   const std::string& argument) {
  std::vector<std::string> words{"sbatch", "--output=" + log_pattern(submission.folder) + "/" + log};
  words.insert(words.end(), submission.sbatch_options.begin(), submission.sbatch_options.end());
  words.insert(words.end(), {"--parsable", role, submission.folder / "job.sh", argument});
  const ProcessResult result = run_process(std::move(words));
  const std::string id = result.output.substr(0, result.output.find_first_not_of("0123456789"));
  if (result.status != 0 || id.empty()) throw InputError("lpf: sbatch refused a job, so nothing is queued");
  return id;
}

}  // namespace

std::filesystem::path shards_folder(const std::filesystem::path& out) {
  return with_suffix(out, ".shards");
}

std::string batch_script(const Submission& submission) {
  Json config = submission.config.json;
  config.set("folder", submission.config.folder.string());
  return fmt::format(
      script_form, fmt::arg("job_name", "lpf-" + submission.config.default_output().stem().string()),
      fmt::arg("threads", submission.threads), fmt::arg("warning", submission.warning_seconds),
      fmt::arg("program", shell_word(submission.program)), fmt::arg("out", shell_word(submission.out)),
      fmt::arg("folder", shell_word(submission.folder)), fmt::arg("config", shell_word(to_text(config))),
      fmt::arg("shards", submission.shards), fmt::arg("retry", submission.retry ? " --retry" : ""),
      fmt::arg("most_requeues", most_requeues));
}

std::uint64_t array_limit(const std::string& site_config) {
  const std::uint64_t size = number_after(site_config, "MaxArraySize", 0);
  return std::min(size, number_after(site_config, "max_array_tasks", size));
}

std::vector<std::string> submit(const Submission& submission) {
  const std::uint64_t limit = array_limit(run_process({"scontrol", "show", "config"}).output);
  if (limit == 0) throw InputError("lpf: Slurm does not answer, or this site allows no job arrays");
  write_file(submission.folder / "job.sh", batch_script(submission));
  std::vector<std::string> jobs;
  try {
    // The limit is on an array's indices, so each array counts from 0 and is told its offset.
    for (std::uint64_t first = 0; first < submission.shards; first += limit) {
      const std::string array = fmt::format("--array=0-{}", std::min(limit, submission.shards - first) - 1);
      jobs.push_back(sbatch(submission, "%A_%a.log", array, std::to_string(first)));
    }
    // afterany, so that what has finished is merged even if a task was lost.
    const std::string dependency = fmt::format("--dependency=afterany:{}", fmt::join(jobs, ":"));
    jobs.push_back(sbatch(submission, "merge.log", dependency, "merge"));
  } catch (const InputError&) {
    for (const std::string& job : jobs) run_process({"scancel", job});
    throw;
  }
  return jobs;
}

}  // namespace lpf::runner
