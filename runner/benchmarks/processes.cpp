#include "runner/benchmarks/tasks.hpp"

#ifdef LPF_TEXT

#include <fmt/core.h>

#include "filters/text/process/evaluation.hpp"
#include "filters/text/process/labelled.hpp"
#include "filters/text/process/training.hpp"
#include "filters/text/shipped.hpp"

namespace lpf::runner {
namespace {

using namespace text;
using Stories = std::vector<LabelledProcess>;
using Clock = std::chrono::steady_clock;

Json row_of(const Task& task, const std::string& split, std::span<const ProcessScore> scores,
            Clock::time_point start) {
  const ProcessScore mean = mean_score(scores);
  const Agreement total = overall(mean);
  Json row(Json::Kind::object);
  row.set("split", split);
  row.set("method", task.method.name);
  row.set("processes", static_cast<double>(scores.size()));
  row.set("precision", total.precision);
  row.set("recall", total.recall);
  row.set("f1", total.f1());
  row.set("seconds", seconds_since(start));
  for (std::size_t part = 0; part < mean.size(); ++part) {
    row.set(fmt::format("{}_precision", summary_parts[part]), mean[part].precision);
    row.set(fmt::format("{}_recall", summary_parts[part]), mean[part].recall);
  }
  return row;
}

std::vector<Json> score(const Task& task, const Stories& train, const Stories& test, std::size_t folds) {
  const WordNet wordnet;
  const Parser parser(wordnet);
  const auto evaluate = [&](const Stories& training, const Stories& held_out) {
    const Tracker tracker(
        parser, wordnet,
        training.empty() ? read_weights(shipped("outcomes.tsv")) : learn_weights(training, parser, wordnet));
    return score_tracker(tracker, held_out, task.method, task.options);
  };
  std::vector<Json> rows;
  std::vector<ProcessScore> pooled;
  const auto first_start = Clock::now();
  for (std::size_t f = 0; f < folds; ++f) {
    const auto start = Clock::now();
    const Fold fold = fold_of(train, f, folds);
    const std::vector<ProcessScore> scores = evaluate(fold.training, fold.held_out);
    rows.push_back(row_of(task, fmt::format("fold {}", f + 1), scores, start));
    pooled.insert(pooled.end(), scores.begin(), scores.end());
  }
  if (folds > 0) rows.push_back(row_of(task, "all folds", pooled, first_start));
  const auto start = Clock::now();
  if (!test.empty()) rows.push_back(row_of(task, task.config.at("test").text, evaluate(train, test), start));
  return rows;
}

}  // namespace

Scoring prepare_processes(const Task& task) {
  const auto read = [&](std::string_view key) {
    const Json* folder = task.config.find(key);
    return folder == nullptr ? Stories() : read_labelled(task.data / folder->as_text());
  };
  Stories train = read("train");
  Stories test = read("test");
  std::size_t folds = 0;
  if (const Json* wanted = task.config.find("folds")) {
    folds = wanted->as_number(0, 1000, true);
    if (folds == 1 || folds > train.size()) {
      wanted->fail(fmt::format("'folds' must be 0, or from 2 to the number of processes in 'train' ({})",
                               train.size()));
    }
  }
  if (folds == 0 && test.empty()) task.config.fail("there is nothing to score; give 'test' or 'folds'");
  return [task, train = std::move(train), test = std::move(test), folds] {
    return score(task, train, test, folds);
  };
}

}  // namespace lpf::runner

#endif
