#include "runner/store/lineage.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "runner/store/provenance.hpp"

namespace lpf::runner {
namespace {

std::string ids_as_text(const std::map<std::string, std::string>& ids) {
  Json object(Json::Kind::object);
  for (const auto& [labels, id] : ids) object.items.emplace_back(id).key = labels;
  return to_text(object);
}

}  // namespace

Attributes plan_attributes(const Plan& plan) {
  std::map<std::string, std::string> ids;
  for (const Point& scenario : plan.scenarios) ids[describe(scenario.labels)] = std::to_string(scenario.id);
  return {{"plan", to_text(to_json(plan))}, {"scenario_ids", ids_as_text(ids)}};
}

void Lineage::refuse(const std::string& origin, const std::string& cause) const {
  throw Mismatch(fmt::format("{}: does not match {}: {}", first_origin_, origin, cause));
}

void Lineage::add_scenarios(const std::string& ids, const std::string& origin) {
  bool related = scenario_ids_.empty();
  for (const Json& scenario : parse_json({origin + " (scenario_ids)", ids}).items) {
    const auto [entry, added] = scenario_ids_.try_emplace(scenario.key, scenario.text);
    related |= !added;
    if (entry->second == scenario.text) continue;
    refuse(origin, fmt::format("the model files, trace, queries or reference differ for {}", scenario.key));
  }
  if (!related) refuse(origin, "they have no model and trace length in common");
}

void Lineage::add(const Attributes& attributes, const std::string& origin) {
  if (newest_.empty()) first_origin_ = origin;
  for (const std::string key : {"name", "seed", "commit", "build"}) {
    const std::string before = attribute(newest_, key);
    const std::string now = attribute(attributes, key);
    if (newest_.empty() || before == now) continue;
    refuse(origin, fmt::format("the {} is '{}' in one and '{}' in the other", key, before, now));
  }
  const std::string ids = attribute(attributes, "scenario_ids");
  if (ids != attribute(newest_, "scenario_ids")) add_scenarios(ids, origin);
  const std::string hosts = attribute(attributes, "host");
  for (const auto host : absl::StrSplit(hosts, ' ')) hosts_.emplace(host);
  newest_ = attributes;
}

Attributes Lineage::attributes() const {
  Attributes joined = newest_;
  joined["host"] = fmt::to_string(fmt::join(hosts_, " "));
  if (!scenario_ids_.empty()) joined["scenario_ids"] = ids_as_text(scenario_ids_);
  return joined;
}

}  // namespace lpf::runner
