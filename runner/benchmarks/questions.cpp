#include "runner/benchmarks/tasks.hpp"

#ifdef LPF_TEXT

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "filters/text/babi.hpp"

namespace lpf::runner {
namespace {

namespace fs = std::filesystem;

// In the order of the first number in their names, so that qa2 comes before qa10.
std::vector<fs::path> task_files(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".txt" && path.filename().string().starts_with("qa")) files.push_back(path);
  }
  std::ranges::sort(files, {}, [](const fs::path& path) {
    const std::string name = path.filename().string();
    return std::pair(name.find_first_not_of("0123456789", 2), name);
  });
  return files;
}

struct Tally {
  double questions = 0;
  double right = 0;
  double accuracy = 0;
  double seconds = 0;
};

Json row_of(const Task& task, const std::string& name, const Tally& tally) {
  Json row(Json::Kind::object);
  row.set("task", name);
  row.set("method", task.method.name);
  row.set("questions", tally.questions);
  row.set("right", tally.right);
  row.set("accuracy", tally.accuracy);
  row.set("seconds", tally.seconds);
  return row;
}

std::vector<Json> score(const Task& task, const std::vector<Source>& files) {
  const auto first_start = std::chrono::steady_clock::now();
  const text::Reader reader;
  std::vector<Tally> tallies(files.size());
  tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t f) {
    const auto start = std::chrono::steady_clock::now();
    const text::BabiScore scored = text::score_babi(reader, files[f], {task.method, task.options});
    const auto questions = static_cast<double>(scored.questions);
    const auto right = static_cast<double>(scored.right);
    tallies[f] = {questions, right, right / questions, seconds_since(start)};
  });
  std::vector<Json> rows;
  Tally all{.seconds = seconds_since(first_start)};
  for (std::size_t f = 0; f < files.size(); ++f) {
    rows.push_back(row_of(task, fs::path(files[f].name).stem().string(), tallies[f]));
    all.questions += tallies[f].questions;
    all.right += tallies[f].right;
    all.accuracy += tallies[f].accuracy / static_cast<double>(files.size());
  }
  rows.push_back(row_of(task, "mean", all));
  return rows;
}

}  // namespace

Scoring prepare_questions(const Task& task) {
  std::vector<Source> files;
  for (const fs::path& path : task_files(task.data)) files.push_back(read_source(path));
  if (files.empty())
    task.config.at("data").fail(fmt::format("'{}' holds no file named qa*.txt", task.data.string()));
  return [task, files = std::move(files)] { return score(task, files); };
}

}  // namespace lpf::runner

#endif
