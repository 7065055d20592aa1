#include "runner/cli/filter_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace lpf {
namespace {

using Json = nlohmann::ordered_json;

// An ordered object looks keys up one by one, so it is filled as the vector that it is.
Json object_of(const std::vector<FilterResult::Row>& rows, double FilterResult::Row::* number) {
  Json::object_t object;
  object.reserve(rows.size());
  for (const FilterResult::Row& row : rows) object.emplace_back(row.name, row.*number);
  return object;
}

std::string section(std::string_view heading, const std::vector<FilterResult::Row>& rows, bool exact) {
  std::size_t width = heading.size();
  for (const FilterResult::Row& row : rows)
    width = std::max(width, std::min<std::size_t>(row.name.size(), 70));
  std::string text = fmt::format("\n{:<{}}  probability{}\n", heading, width, exact ? "" : "  error");
  for (const auto& [name, probability, error] : rows) {
    const std::string shown = probability > 0 && probability < 1e-4 ? fmt::format("{:.2e}", probability)
                                                                    : fmt::format("{:.6f}", probability);
    text += fmt::format("{:<{}}  {}{}\n", name, width, shown, exact ? "" : fmt::format("     {:.1e}", error));
  }
  return text;
}

}  // namespace

std::string to_json(const FilterResult& result) {
  Json json{{"method", result.method}, {"exact", result.exact}, {"steps", result.steps}};
  if (result.at) json["at"] = *result.at;
  if (result.line) json["line"] = *result.line;
  json["log_evidence"] = result.log_evidence;
  json["seconds"] = result.seconds;
  Json queries = Json::array();
  for (const auto& [name, probability, error] : result.queries) {
    queries.push_back({{"query", name}, {"probability", probability}, {"error", error}});
  }
  json["marginals"] = object_of(result.marginals, &FilterResult::Row::probability);
  json["errors"] = result.exact ? Json::object() : object_of(result.marginals, &FilterResult::Row::error);
  json["queries"] = std::move(queries);
  if (result.explanation) {
    Json& turns = json["explanation"] = Json::array();
    for (const auto& [step, action, outcome] : *result.explanation) {
      turns.push_back({{"step", step},
                       {"action", action},
                       {"outcome", outcome.name},
                       {"probability", outcome.probability},
                       {"error", outcome.error}});
    }
  }
  // Names may hold any bytes, but JSON may not.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_table(const FilterResult& result) {
  std::string text = fmt::format(
      "{} after {} step{}{} (method {}), log evidence {:.6g}\n", result.exact ? "Exact" : "Sampled",
      result.at.value_or(result.steps), result.at.value_or(result.steps) == 1 ? "" : "s",
      result.at ? fmt::format(" of {}", result.steps) : "", result.method, result.log_evidence);
  if (!result.marginals.empty()) text += section("atom", result.marginals, result.exact);
  if (!result.queries.empty()) text += section("query", result.queries, result.exact);
  if (!result.explanation) return text;
  std::vector<FilterResult::Row> rows;
  for (const auto& [step, action, outcome] : *result.explanation) {
    rows.push_back(
        {fmt::format("{:<5} {} -> {}", step, action, outcome.name), outcome.probability, outcome.error});
  }
  return text + section("step  most probable outcome", rows, result.exact);
}

}  // namespace lpf
