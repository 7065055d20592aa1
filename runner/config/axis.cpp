#include "runner/config/axis.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <cmath>

namespace lpf::runner {
namespace {

constexpr double huge = 1e15;

void check_size(const Json& axis, double size) {
  if (size <= max_axis_values) return;
  axis.fail(
      fmt::format("'{}' makes {:.0f} combinations, past the limit of {}", axis.key, size, max_axis_values));
}

std::vector<double> range_values(const Json& range, bool whole) {
  range.allow_keys({"from", "to", "step", "times", "count", "scale"});
  const Json* step = range.find("step");
  const Json* times = range.find("times");
  const Json* count = range.find("count");
  const Json* scale = range.find("scale");
  if ((step != nullptr) + (times != nullptr) + (count != nullptr) > 1) {
    range.fail("a range takes only one of 'step', 'times' and 'count'");
  }
  if (scale != nullptr && scale->as_text() != "log" && scale->text != "linear") {
    scale->fail(fmt::format("the scale is 'linear' or 'log', not '{}'", scale->text));
  }
  if (scale != nullptr && count == nullptr) scale->fail_at_key("'scale' needs 'count'");

  // A logarithmic range is a linear one over logarithms.
  const bool logarithmic = times != nullptr || (scale != nullptr && scale->text == "log");
  const double from = range.at("from").as_number(logarithmic ? 1 / huge : -huge, huge);
  const double to = range.at("to").as_number(from, huge);
  const double span = logarithmic ? std::log(to / from) : to - from;
  double stride = 1;
  if (step != nullptr) stride = step->as_number(whole ? 1 : 1 / huge, huge, whole);
  if (times != nullptr) stride = std::log(times->as_number(1.000001, huge));
  double size = std::floor(span / stride + 1e-9) + 1;
  if (count != nullptr) {
    size = count->as_number(2, huge, true);
    stride = span / (size - 1);
  }
  check_size(range, size);

  std::vector<double> values;
  for (std::size_t i = 0; i < static_cast<std::size_t>(size); ++i) {
    const double offset = static_cast<double>(i) * stride;
    const double value = logarithmic ? from * std::exp(offset) : from + offset;
    // 0.1 + 0.2 has to name the same runs as 0.3.
    const double tidy = std::stod(fmt::format("{:.12g}", value));
    values.push_back(whole ? std::round(tidy) : tidy);
  }
  return values;
}

std::vector<Json> without_repeats(std::vector<Json> values) {
  absl::flat_hash_set<std::string> seen;
  std::erase_if(values, [&](const Json& value) { return !seen.insert(value.word()).second; });
  return values;
}

}  // namespace

std::vector<Json> one_or_many(const Json& value) {
  if (value.kind != Json::Kind::list) return {value};
  if (value.items.empty()) value.fail(fmt::format("'{}' is an empty list", value.key));
  check_size(value, static_cast<double>(value.items.size()));
  std::vector<Json> items = value.items;
  for (Json& item : items) item.key = value.key;
  return items;
}

std::vector<Json> number_axis(const Json& axis, double least, double most, bool whole) {
  std::vector<Json> values;
  for (const Json& item : one_or_many(axis)) {
    if (item.kind != Json::Kind::object) {
      values.push_back(item);
      continue;
    }
    Json value = item;
    value.kind = Json::Kind::number;
    value.items.clear();
    for (const double number : range_values(item, whole)) values.emplace_back(value).number = number;
    check_size(axis, static_cast<double>(values.size()));
  }
  for (Json& value : values) value.number = value.as_number(least, most, whole);
  return without_repeats(std::move(values));
}

std::vector<Json> text_axis(const Json& axis) {
  std::vector<Json> values = one_or_many(axis);
  for (const Json& value : values) {
    if (value.as_text().empty()) value.fail(fmt::format("'{}' is empty", value.key));
  }
  return without_repeats(std::move(values));
}

std::vector<Json> crossed(const std::vector<Json>& objects, const std::vector<Json>& values) {
  check_size(values.front(), static_cast<double>(objects.size()) * static_cast<double>(values.size()));
  std::vector<Json> product;
  product.reserve(objects.size() * values.size());
  for (const Json& object : objects) {
    for (const Json& value : values) product.emplace_back(object).set(value.key, value);
  }
  return product;
}

}  // namespace lpf::runner
