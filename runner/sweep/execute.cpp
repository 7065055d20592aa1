#include "runner/sweep/execute.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include "runner/store/provenance.hpp"
#include "runner/sweep/progress.hpp"
#include "runner/sweep/recorder.hpp"

namespace lpf::runner {
namespace {

std::uint64_t record_runs(const Sweep& sweep, Backlog& backlog, Output& output, std::atomic<bool>& stop) {
  Attributes attributes = backlog.attributes();
  attributes["threads"] = std::to_string(tbb::this_task_arena::max_concurrency());
  Recorder recorder(sweep.plan, std::move(attributes), output);
  recorder.save();  // an empty part records the plan, and shows a full disk before any work is done
  Progress progress(backlog.size().runs);
  std::uint64_t finished = 0;
  const auto write = [&](const Run& run, bool first) {
    recorder.add(run, first);
    progress.advance();
    ++finished;
  };
  run_graph(sweep, [&] { return backlog.next(); }, write, stop);
  if (recorder.has_unsaved_runs()) recorder.save();
  return finished;
}

}  // namespace

Backlog::Backlog(const Sweep& sweep, const std::vector<std::filesystem::path>& stored, Shard shard,
                 bool retry)
    : plan_(sweep.plan),
      share_(sweep, shard),
      retry_(retry),
      attributes_(provenance(sweep.config)),
      cursor_(plan_) {
  attributes_.merge(plan_attributes(plan_));
  attributes_["seed"] = sweep.config.json.at("seed").word();
  if (shard.count > 1) attributes_["shard"] = fmt::format("{}/{}", shard.index, shard.count);
  if (!stored.empty()) {
    stored_.emplace(stored);
    Lineage(stored_->lineage()).add(attributes_, "this sweep");
    plan_is_stored_ = attribute(stored_->attributes(), "plan") == attributes_["plan"] &&
                      attribute(stored_->attributes(), "config") == attributes_["config"];
  }
  for (TrialCursor cursor(plan_); const auto trial = next_from(cursor);) {
    ++size_.trials;
    size_.runs += trial->settings.size();
  }
}

std::optional<PlannedTrial> Backlog::next_from(TrialCursor& cursor) const {
  while (auto trial = cursor.next()) {
    if (!share_.holds(*trial)) continue;
    std::erase_if(trial->settings, [&](std::size_t setting) {
      const auto status = stored_ ? stored_->status_of(plan_.run_id(*trial, setting)) : std::nullopt;
      return status && !(retry_ && failed(*status));
    });
    if (!trial->settings.empty()) return trial;
  }
  return std::nullopt;
}

std::uint64_t execute(const Sweep& sweep, std::unique_ptr<Backlog> backlog, Output& output,
                      std::atomic<bool>& stop) {
  const bool up_to_date =
      backlog->size().runs == 0 && backlog->plan_is_stored() && !files_of(output.path()).empty();
  const std::uint64_t finished = up_to_date ? 0 : record_runs(sweep, *backlog, output, stop);
  backlog.reset();  // its index of the stored runs is as large as the one that joining builds
  if (output.has_parts()) {
    const Results results(files_of(output.path()));
    output.join(results, results.attributes());
  }
  return finished;
}

}  // namespace lpf::runner
