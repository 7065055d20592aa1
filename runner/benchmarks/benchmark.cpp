#include "runner/benchmarks/benchmark.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runner/analysis/text_table.hpp"
#include "runner/benchmarks/tasks.hpp"
#include "runner/store/output.hpp"
#include "runner/store/provenance.hpp"
#include "runner/system/threads.hpp"

namespace lpf::runner {
namespace {

namespace fs = std::filesystem;

// A path that is typed on the command line starts where the user is.
fs::path data_folder(const Config& config) {
  const Json& data = config.json.at("data");
  fs::path path = data.file == config.json.file ? config.folder / data.as_text() : fs::path(data.as_text());
  if (!fs::is_directory(path)) {
    data.fail(fmt::format("'{}' is not a folder; give the one that holds the data with --set data=FOLDER",
                          path.string()));
  }
  return path;
}

Scoring prepare(const Config& config, std::span<const Method> methods) {
  const Json& json = config.json;
  const Json& kind = json.at("benchmark");
  std::vector<std::string> keys{"name", "benchmark", "data", "method", "particles", "seed"};
  if (kind.as_text() == "propara") {
    keys.insert(keys.end(), {"train", "test", "folds"});
  } else if (kind.text != "babi") {
    kind.fail(fmt::format("unknown benchmark '{}'; there are babi and propara", kind.text));
  }
  json.allow_keys(keys);
  const Json* method = json.find("method");
  Task task{json, data_folder(config), find_method(methods, method != nullptr ? method->as_text() : "auto")};
  if (const Json* particles = json.find("particles"))
    task.options.particles = particles->as_number(1, 1e8, true);
  if (const Json* seed = json.find("seed")) task.options.seed = seed->as_number(0, 1e15, true);
#ifdef LPF_TEXT
  return kind.text == "babi" ? prepare_questions(task) : prepare_processes(task);
#else
  kind.fail("this lpf was built without text, so it has no benchmarks");
#endif
}

Table to_table(const std::vector<Json>& rows) {
  Table table;
  for (std::size_t c = 0; c < rows[0].items.size(); ++c) {
    const bool text = rows[0].items[c].kind == Json::Kind::text;
    Column& column = table.add(rows[0].items[c].key, text ? Column::Kind::text : Column::Kind::number);
    for (const Json& row : rows)
      text ? column.push_text(row.items[c].text) : column.push_number(row.items[c].number);
  }
  return table;
}

// Detail is left to `lpf export`.
TextTable to_text_table(const std::string& title, const std::vector<Json>& rows) {
  TextTable table{title, {}, std::vector<std::vector<std::string>>(rows.size())};
  for (std::size_t c = 0; table.header.empty() || table.header.back() != "seconds"; ++c) {
    const bool text = rows[0].items[c].kind == Json::Kind::text;
    const bool whole =
        std::ranges::all_of(rows, [&](const Json& row) { return std::fmod(row.items[c].number, 1) == 0; });
    table.header.push_back(rows[0].items[c].key);
    table.label_columns += text ? 1 : 0;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const Json& cell = rows[r].items[c];
      table.rows[r].push_back(text ? cell.text : fmt::format("{:.{}f}", cell.number, whole ? 0 : 3));
    }
  }
  return table;
}

}  // namespace

void run_benchmark(const Config& config, std::span<const Method> methods, const BenchmarkOptions& options) {
  const Scoring scoring = prepare(config, methods);
  if (options.dry_run) return fmt::print("The config and its data are in order.\n");
  Output output(options.out);
  const bool taken = !files_of(options.out).empty();
  if (taken && !options.fresh && Results::open({options.out}).has_plan()) {
    throw InputError(fmt::format("{}: holds a sweep; give another --out, or --fresh to set it aside",
                                 options.out.string()));
  }
  std::vector<Json> rows;
  with_threads(options.threads, [&] { rows = scoring(); });
  fmt::print("{}\n", render(to_text_table(config.name(), rows), rows.size()));
  if (taken) fmt::print(stderr, "The earlier results are now in {}.\n", output.set_aside().string());
  write_results(options.out, provenance(config), to_table(rows));
  fmt::print("{}: {} rows\n", options.out.string(), rows.size());
}

}  // namespace lpf::runner
