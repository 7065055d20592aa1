#include "runner/config/sweep.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "filters/logic/errors.hpp"
#include "runner/config/axis.hpp"

namespace lpf::runner {
namespace {

constexpr std::size_t max_blocks = 1000;
constexpr std::size_t max_points = 3 * max_axis_values;
constexpr double max_particles = 1e9;
constexpr double max_seconds = 1e9;

// A block may set any of these, and takes the rest from the top level.
std::vector<std::string> block_keys() {
  return {"model",  "steps",   "trace",     "queries",       "reference",
          "trials", "methods", "particles", "resample_below"};
}

std::vector<Json> blocks_of(const Json& config) {
  std::vector<std::string> keys = block_keys();
  keys.insert(keys.end(), {"name", "seed", "blocks", "limits", "equal_time", "folder", "$schema"});
  config.allow_keys(keys);
  if (config.find("blocks") == nullptr) return {config};
  const Json& blocks = config.at("blocks");
  if (blocks.items.size() > max_blocks)
    blocks.fail(fmt::format("'blocks' is past the limit of {}", max_blocks));
  return one_or_many(blocks);
}

Json with_inherited_keys(Json block, const Json& config) {
  if (config.find("blocks") == nullptr) return block;
  block.allow_keys(block_keys());
  const bool has_traces = block.find("steps") != nullptr || block.find("trace") != nullptr;
  for (const std::string& key : block_keys()) {
    if (has_traces && (key == "steps" || key == "trace")) continue;
    if (block.find(key) == nullptr && config.find(key) != nullptr) block.set(key, config.at(key));
  }
  return block;
}

// A number of bytes, or text such as "500M" or "4 GiB".
std::size_t read_bytes(const Json& size) {
  constexpr double most = 0x1p50;
  if (size.kind != Json::Kind::text) return static_cast<std::size_t>(size.as_number(1, most, true));
  double count = 0;
  const char* end = std::from_chars(size.text.data(), size.text.data() + size.text.size(), count).ptr;
  const std::string unit = absl::AsciiStrToLower(absl::StripAsciiWhitespace(end));
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool named = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (named && count >= 1 && count <= most) return static_cast<std::size_t>(count);
    count *= 1024;
  }
  size.fail(fmt::format("'{}' is not a size such as \"500M\" or \"4G\"", size.text));
}

void read_allowance(const Json& limits, const std::string& prefix, Allowance& allowance) {
  if (const Json* seconds = limits.find(prefix + "seconds")) {
    allowance.seconds = seconds->as_number(1e-9, max_seconds);
  }
  if (const Json* memory = limits.find(prefix + "memory")) allowance.memory = read_bytes(*memory);
}

void check_inputs(const Scenario& scenario) {
  if (scenario.family != nullptr && !scenario.trace && scenario.queries.empty()) return;
  Episode episode(load_model(scenario.instance(0).sources));
  for (const std::string& reading : scenario.walk.readings) episode.query_now(reading);
  if (scenario.trace) episode.append(*scenario.trace);
  ground_queries(scenario, episode);
}

// Adds blocks to a sweep, giving a scenario or setting that several of them share one entry.
class Planner {
 public:
  Planner(Sweep& sweep, std::span<const Method> methods, std::span<const Family> families, std::uint64_t seed)
      : sweep_(sweep), methods_(methods), reader_(sweep.config.folder, families, seed) {}

  void add(const Json& block) {
    Plan::Block planned;
    planned.trials = static_cast<std::uint64_t>(block.at("trials").as_number(1, max_runs, true));
    for (auto& [point, scenario] : reader_.read(block)) {
      planned.scenarios.push_back(add_scenario(std::move(point), std::move(scenario), block));
    }
    for (const Json& entry : one_or_many(block.at("methods"))) {
      add_settings(entry, block, planned.settings);
    }
    count_points(planned.scenarios.size(), block);
    runs_ += static_cast<double>(planned.trials) *
             static_cast<double>(planned.scenarios.size() * planned.settings.size());
    if (runs_ > max_runs) {
      block.fail(
          fmt::format("'trials' and the axes make {:.0f} runs, past the limit of {}", runs_, max_runs));
    }
    sweep_.plan.blocks.push_back(std::move(planned));
  }

 private:
  void count_points(std::size_t more, const Json& block) {
    points_ += more;
    if (points_ <= max_points) return;
    block.fail(fmt::format("'model' and 'methods' are past the limit of {} combinations in all", max_points));
  }

  std::size_t add_scenario(Point point, Scenario scenario, const Json& block) {
    const std::string name = describe(point.labels);
    const auto [entry, added] = scenarios_.try_emplace(name, sweep_.scenarios.size(), point.id);
    const auto [index, first_id] = entry->second;
    if (first_id != point.id) {
      block.fail(fmt::format("'{}' comes twice, with different queries, readings or reference", name));
    }
    if (!added) return index;
    // Two files with the same content still get a row each.
    if (!scenario_ids_.insert(point.id).second) point.id = combine(point.id, hash_text(name));
    sweep_.plan.scenarios.push_back(std::move(point));
    sweep_.scenarios.push_back(std::move(scenario));
    return index;
  }

  [[nodiscard]] const Method& method_named(const Json& name) const {
    const std::string& text = name.as_text();
    try {
      return *std::ranges::find(methods_, find_method(methods_, text).name, &Method::name);
    } catch (const InputError& error) {
      name.fail(error.what());
    }
  }

  void add_settings(const Json& entry, const Json& block, std::vector<std::size_t>& indices) {
    const bool detailed = entry.kind == Json::Kind::object;
    if (detailed) entry.allow_keys({"method", "particles", "resample_below"});
    const auto option = [&](const char* key) { return entry.find(key) ? entry.find(key) : block.find(key); };
    std::vector<Json> options{Json::Kind::object};
    if (const Json* axis = option("particles")) {
      options = crossed(options, number_axis(*axis, 1, max_particles, true));
    }
    options = crossed(options, number_axis(*option("resample_below"), 0, 1, false));
    for (const Json& name : text_axis(detailed ? entry.at("method") : entry)) {
      const Method& method = method_named(name);
      count_points(options.size(), block);
      if (!method.uses_particles) {
        indices.push_back(add_setting(method, Json::Kind::object));
        continue;
      }
      for (const Json& values : options) indices.push_back(add_setting(method, values));
    }
  }

  std::size_t add_setting(const Method& method, const Json& values) {
    Point point;
    point.labels.set("method", method.name);
    for (const Json& value : values.items) point.labels.items.push_back(value);
    point.id = hash_text(describe(point.labels));
    const auto [entry, added] = settings_.try_emplace(point.id, sweep_.settings.size());
    if (!added) return entry->second;
    FilterOptions options;
    if (const Json* count = values.find("particles"))
      options.particles = static_cast<std::size_t>(count->number);
    if (const Json* share = values.find("resample_below")) options.resample_below = share->number;
    sweep_.plan.settings.push_back(std::move(point));
    sweep_.settings.push_back({&method, options});
    return entry->second;
  }

  Sweep& sweep_;
  std::span<const Method> methods_;
  ScenarioReader reader_;
  absl::flat_hash_map<std::string, std::pair<std::size_t, std::uint64_t>> scenarios_;
  absl::flat_hash_set<std::uint64_t> scenario_ids_;
  absl::flat_hash_map<std::uint64_t, std::size_t> settings_;
  std::size_t points_ = 0;
  double runs_ = 0;
};

}  // namespace

Sweep read_sweep(Config config, std::span<const Method> methods, std::span<const Family> families) {
  Sweep sweep{.config = std::move(config), .baseline = find_method(methods, "exact")};
  Json& json = sweep.config.json;
  const std::initializer_list<std::pair<const char*, Json>> defaults{
      {"seed", 1.0},
      {"trials", 1.0},
      {"methods", std::string("auto")},
      {"resample_below", FilterOptions{}.resample_below}};
  for (const auto& [key, value] : defaults) {
    if (json.find(key) == nullptr) json.set(key, value).file = json.file;
  }
  const std::vector<Json> blocks = blocks_of(json);
  if (const Json* limits = json.find("limits")) {
    limits->allow_keys({"seconds", "memory", "baseline_seconds", "baseline_memory"});
    read_allowance(*limits, "", sweep.run_allowance);
    read_allowance(*limits, "baseline_", sweep.baseline_allowance);
  }
  if (Json* budgets = json.find("equal_time")) {
    budgets->items = number_axis(*budgets, 1e-9, max_seconds, false);
    budgets->kind = Json::Kind::list;
  }
  const auto seed = static_cast<std::uint64_t>(json.at("seed").as_number(0, 0x1p53 - 1, true));
  Planner planner(sweep, methods, families, seed);
  for (const Json& block : blocks) planner.add(with_inherited_keys(block, json));
  for (const Scenario& scenario : sweep.scenarios) check_inputs(scenario);
  return sweep;
}

}  // namespace lpf::runner
