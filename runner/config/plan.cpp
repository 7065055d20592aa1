#include "runner/config/plan.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>

namespace lpf::runner {
namespace {

Json points_to_json(const std::vector<Point>& points) {
  Json list(Json::Kind::list);
  for (const Point& point : points) {
    Json& item = list.items.emplace_back(Json::Kind::object);
    item.set("id", std::to_string(point.id));  // as text, since a JSON number holds only 53 bits
    item.set("labels", point.labels);
  }
  return list;
}

std::vector<Point> points_from_json(const Json& list) {
  std::vector<Point> points;
  for (const Json& item : list.items) {
    Point& point = points.emplace_back(Point{item.at("labels")});
    if (!absl::SimpleAtoi(item.at("id").as_text(), &point.id)) item.fail("'id' is no number");
  }
  return points;
}

Json indices_to_json(const std::vector<std::size_t>& indices) {
  Json list(Json::Kind::list);
  for (const std::size_t index : indices) list.items.emplace_back(static_cast<double>(index));
  return list;
}

std::vector<std::size_t> indices_from_json(const Json& list, std::size_t count) {
  std::vector<std::size_t> indices;
  indices.reserve(list.items.size());
  for (const Json& item : list.items) {
    indices.push_back(static_cast<std::size_t>(item.as_number(0, static_cast<double>(count) - 1, true)));
  }
  return indices;
}

}  // namespace

TrialCursor::TrialCursor(const Plan& plan) : plan_(plan), blocks_of_(plan.scenarios.size()) {
  for (std::size_t block = 0; block < plan.blocks.size(); ++block) {
    for (const std::size_t scenario : plan.blocks[block].scenarios) blocks_of_[scenario].push_back(block);
  }
}

void TrialCursor::gather_settings() {
  trial_.settings.clear();
  settings_hold_until_ = max_runs;
  absl::flat_hash_set<std::size_t> seen;
  for (const std::size_t index : blocks_of_[trial_.scenario]) {
    const Plan::Block& block = plan_.blocks[index];
    if (block.trials <= trial_.number) continue;
    settings_hold_until_ = std::min(settings_hold_until_, block.trials);
    for (const std::size_t setting : block.settings) {
      if (seen.insert(setting).second) trial_.settings.push_back(setting);
    }
  }
}

std::optional<PlannedTrial> TrialCursor::next() {
  while (trial_.scenario < plan_.scenarios.size()) {
    if (trial_.number == settings_hold_until_) gather_settings();
    if (!trial_.settings.empty()) {
      PlannedTrial trial = trial_;
      trial.id = combine(plan_.scenarios[trial.scenario].id, trial.number);
      ++trial_.number;
      return trial;
    }
    trial_ = {.scenario = trial_.scenario + 1};
    settings_hold_until_ = 0;
  }
  return std::nullopt;
}

PlanSize size_of(const Plan& plan) {
  PlanSize size;
  for (TrialCursor cursor(plan); const auto trial = cursor.next();) {
    ++size.trials;
    size.runs += trial->settings.size();
  }
  return size;
}

std::string describe(const Json& labels) {
  std::string text;
  for (const Json& label : labels.items) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", label.key, label.word());
  }
  return text;
}

Json to_json(const Plan& plan) {
  Json json(Json::Kind::object);
  json.set("scenarios", points_to_json(plan.scenarios));
  json.set("settings", points_to_json(plan.settings));
  Json& blocks = json.set("blocks", Json::Kind::list);
  for (const Plan::Block& block : plan.blocks) {
    Json& item = blocks.items.emplace_back(Json::Kind::object);
    item.set("scenarios", indices_to_json(block.scenarios));
    item.set("settings", indices_to_json(block.settings));
    item.set("trials", static_cast<double>(block.trials));
  }
  return json;
}

Plan plan_from_json(const Json& json) {
  Plan plan{points_from_json(json.at("scenarios")), points_from_json(json.at("settings"))};
  for (const Json& block : json.at("blocks").items) {
    plan.blocks.push_back({indices_from_json(block.at("scenarios"), plan.scenarios.size()),
                           indices_from_json(block.at("settings"), plan.settings.size()),
                           static_cast<std::uint64_t>(block.at("trials").as_number(1, max_runs, true))});
  }
  return plan;
}

}  // namespace lpf::runner
