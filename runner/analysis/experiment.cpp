#include "runner/analysis/experiment.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace lpf::runner {
namespace {

using Kind = Column::Kind;

constexpr std::size_t messages_kept = 3;

class Grouper {
 public:
  explicit Grouper(Experiment& experiment) : experiment_(experiment) {}

  Group& group(const std::string& key) {
    const auto [entry, added] = indices_.try_emplace(hash_text(key), experiment_.groups.size());
    if (added) experiment_.groups.push_back({key});
    return experiment_.groups[entry->second];
  }

 private:
  Experiment& experiment_;
  absl::flat_hash_map<std::uint64_t, std::size_t> indices_;
};

// The axes are the columns before "trial".
Shape columns_to_read(const Shape& all, std::vector<std::string>& axes) {
  Shape shape{.rows = all.rows};
  for (const Shape::Field& field : all.fields) {
    if (field.name == "trial") break;
    shape.fields.push_back(field.name == "method" ? all.require("method", Kind::text) : field);
  }
  // Joining may have put an option that the config no longer has among the scenario's axes.
  const auto of_scenario = [](const Shape::Field& field) {
    return field.name != "method" && field.name != "particles" && field.name != "resample_below";
  };
  const auto options = std::ranges::stable_partition(shape.fields, of_scenario);
  std::ranges::sort(options, {}, &Shape::Field::name);
  for (const Shape::Field& field : shape.fields) axes.push_back(field.name);
  shape.fields.push_back(all.require("trial", Kind::integer));
  for (const char* name : {"status", "reference", "message"})
    shape.fields.push_back(all.require(name, Kind::text));
  for (const char* name : {"seconds", "kl", "brier", "log_evidence"}) {
    shape.fields.push_back(all.require(name, Kind::number));
  }
  return shape;
}

double seconds_of(const Json& repetition) {
  const std::map<std::string, double> units{{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const Json& unit = repetition.at("time_unit");
  if (!units.contains(unit.as_text())) unit.fail(fmt::format("unknown time unit '{}'", unit.text));
  // CPU time suffers less from other programs, but a case may ask for the clock on the wall.
  const std::string& name = repetition.at("name").as_text();
  const bool wall = name.contains("/real_time") || name.contains("/manual_time");
  return repetition.at(wall ? "real_time" : "cpu_time").as_number(0, 1e300) * units.at(unit.text);
}

Experiment read_benchmarks(const std::filesystem::path& path) {
  // Google Benchmark writes a bare NaN for the spread of a counter that is always 0.
  Source source = read_source(path);
  for (std::size_t at = 0; (at = source.text.find(": NaN", at)) != std::string::npos;) {
    source.text.replace(at, 5, ":null");
  }
  const Json json = parse_json(source);
  if (json.find("benchmarks") == nullptr)
    json.fail("expected a result file or Google Benchmark's JSON; if this is a config, `lpf run` it first");
  Experiment experiment{.file = path.string(), .is_sweep = false, .axes = {"method"}};
  experiment.attributes["name"] = "benchmarks";
  const std::map<std::string, std::string> kept{
      {"host_name", "host"}, {"date", "created"}, {"commit", "commit"}, {"commit_time", "commit_time"}};
  if (const Json* context = json.find("context")) {
    for (const Json& item : context->items) {
      if (kept.contains(item.key)) experiment.attributes[kept.at(item.key)] = item.word();
    }
  }
  Grouper grouper(experiment);
  for (const Json& repetition : json.at("benchmarks").items) {
    const Json* type = repetition.find("run_type");
    if (type != nullptr && type->text == "aggregate") continue;
    const Json* error = repetition.find("error_occurred");
    grouper.group(repetition.at("name").as_text() + '\0')
        .runs.push_back(error != nullptr && error->number != 0
                            ? Measurement{.status = Status::error}
                            : Measurement{.seconds = seconds_of(repetition)});
  }
  if (experiment.groups.empty()) json.at("benchmarks").fail("'benchmarks' holds no single repetitions");
  return experiment;
}

}  // namespace

std::vector<std::string> Group::labels() const {
  return absl::StrSplit(key.substr(0, key.size() - 1), '\0');
}

std::string Group::scenario_key(std::size_t method_axis) const {
  std::size_t end = 0;
  for (std::size_t axis = 0; axis < method_axis; ++axis) end = key.find('\0', end) + 1;
  return key.substr(0, end);
}

std::vector<double> Group::values(double Measurement::* measure) const {
  std::vector<double> found;
  for (const Measurement& run : runs) {
    if (run.status == Status::ok && std::isfinite(run.*measure)) found.push_back(run.*measure);
  }
  return found;
}

StatusCounts Group::counts() const {
  StatusCounts counts{};
  for (const Measurement& run : runs) ++counts[std::to_underlying(run.status)];
  return counts;
}

Interval Group::error() const {
  return by_truth ? mean_of(values(&Measurement::brier)) : median_of(values(&Measurement::kl));
}

std::size_t Experiment::axis(std::string_view name) const {
  return std::ranges::find(axes, name) - axes.begin();
}

double Experiment::particles(const std::vector<std::string>& labels) const {
  const std::size_t index = axis("particles");
  return index < labels.size() ? std::strtod(labels[index].c_str(), nullptr) : 0;
}

std::vector<bool> Experiment::varying_axes() const {
  const std::size_t family = axis("family");
  const std::size_t method = axis("method");
  std::vector<bool> varying(axes.size());
  std::vector<std::string> seen(axes.size());
  std::map<std::string, std::vector<std::string>> first_of_family;
  for (const Group& group : groups) {
    const std::vector<std::string> labels = group.labels();
    const auto& peer =
        first_of_family.try_emplace(family < method ? labels[family] : "", labels).first->second;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (seen[i].empty()) seen[i] = labels[i];
      // Lacking an axis tells scenarios apart only where their family does not explain it.
      if ((!labels[i].empty() && labels[i] != seen[i]) || (i < method && labels[i] != peer[i]))
        varying[i] = true;
    }
  }
  for (const std::size_t model : {family, axis("domain")}) {
    if (model < method && first_of_family.size() > 1) varying[model] = true;
  }
  return varying;
}

std::string Experiment::describe(const Group& group, const std::vector<bool>& shown) const {
  const std::vector<std::string> labels = group.labels();
  Json kept(Json::Kind::object);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (shown[i] && !labels[i].empty()) kept.set(axes[i], labels[i]);
  }
  return runner::describe(kept);
}

Experiment read_sweep_results(const std::filesystem::path& path) {
  const Results results = Results::open({path});
  if (!results.has_plan())
    throw InputError(fmt::format("{}: holds no sweep; try `lpf export`", path.string()));
  Experiment experiment{
      .file = path.string(), .attributes = results.attributes(), .coverage = results.coverage()};
  const Shape shape = columns_to_read(results.shape("runs"), experiment.axes);
  const std::size_t method_axis = experiment.axis("method");
  if (method_axis == experiment.axes.size()) throw InputError(path.string() + ": has no column 'method'");
  Grouper grouper(experiment);
  absl::flat_hash_set<std::string> scored_by_truth;
  results.scan("runs", shape, [&](const Table& rows) {
    const auto column = [&](const char* name) -> const Column& { return *rows.find(name); };
    const Column &trial = column("trial"), &status = column("status"), &reference = column("reference"),
                 &message = column("message"), &seconds = column("seconds"), &kl = column("kl"),
                 &brier = column("brier"), &evidence = column("log_evidence");
    std::string key;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      key.clear();
      for (std::size_t axis = 0; axis < experiment.axes.size(); ++axis) {
        rows.columns[axis].print(row, key);
        key += '\0';
      }
      const Status ended = status_named(status.text(row));
      Group& group = grouper.group(key);
      group.runs.push_back({static_cast<std::uint32_t>(trial.cells[row]), ended, seconds.number(row),
                            kl.number(row), brier.number(row), evidence.number(row)});
      if (reference.text(row) == "truth" && !std::exchange(group.by_truth, true)) {
        scored_by_truth.insert(group.scenario_key(method_axis));
      }
      std::vector<std::string>& messages = experiment.messages;
      if (ended != Status::ok && ended != Status::collapsed && messages.size() < messages_kept &&
          !std::ranges::contains(messages, message.text(row))) {
        messages.emplace_back(message.text(row));
      }
    }
  });
  for (Group& group : experiment.groups) {
    group.by_truth = scored_by_truth.contains(group.scenario_key(method_axis));
  }
  return experiment;
}

Experiment read_experiment(const std::filesystem::path& path) {
  char first = 0;
  std::ifstream(path) >> first;
  return first == '{' || path.extension() == ".json" ? read_benchmarks(path) : read_sweep_results(path);
}

}  // namespace lpf::runner
