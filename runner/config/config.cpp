#include "runner/config/config.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "filters/logic/errors.hpp"

namespace lpf::runner {
namespace {

Json changed_value(const std::string& origin, const std::string& text) {
  if (text.find_first_of("[{\"") == 0) return parse_json({origin, text});
  const std::vector<std::string> words = absl::StrSplit(text, ',');
  Json list(Json::Kind::list);
  list.file = std::make_shared<std::string>(origin);
  for (const std::string& word : words) {
    double number = 0;
    const bool numeric =
        word.find_first_not_of("+-.0123456789eE ") == std::string::npos && absl::SimpleAtod(word, &number);
    list.items.push_back(numeric ? Json(number) : Json(word));
    list.items.back().file = list.file;
  }
  return words.size() == 1 ? list.items[0] : list;
}

void assign(Json& target, std::span<const std::string> path, const Json& value) {
  if (path.empty()) {
    std::string key = std::move(target.key);
    target = value;
    target.key = std::move(key);
  } else if (std::size_t index = 0; target.kind == Json::Kind::list && absl::SimpleAtoi(path[0], &index)) {
    if (index >= target.items.size()) value.fail(fmt::format("'{}' has no item '{}'", target.key, index));
    assign(target.items[index], path.subspan(1), value);
  } else if (target.kind == Json::Kind::list) {
    for (Json& item : target.items) assign(item, path, value);
  } else if (target.kind == Json::Kind::object) {
    if (target.find(path[0]) == nullptr) target.set(path[0], Json::Kind::object).file = value.file;
    assign(*target.find(path[0]), path.subspan(1), value);
  } else {
    value.fail(fmt::format("'{}' has no key '{}'", target.word(), path[0]));
  }
}

// A block's own value would hide a change to the top level, so such blocks are changed too.
void apply_change(Json& config, const std::string& change) {
  const std::size_t sign = change.find('=');
  const std::string origin = "--set " + change.substr(0, sign);
  if (sign == std::string::npos) throw InputError(origin + ": expected KEY=VALUE, as in trials=10");
  const std::vector<std::string> path = absl::StrSplit(change.substr(0, sign), '.');
  const Json value = changed_value(origin, change.substr(sign + 1));
  if (path.size() > 8) value.fail("no key lies that deep");
  bool inherited = true;
  if (Json* blocks = config.find("blocks")) {
    inherited =
        std::ranges::any_of(blocks->items, [&](Json& block) { return block.find(path[0]) == nullptr; });
    for (Json& block : blocks->items) {
      if (block.find(path[0]) != nullptr) assign(block, path, value);
    }
  }
  if (inherited) assign(config, path, value);
}

}  // namespace

std::filesystem::path Config::default_output() const {
  std::string stem = name();
  const auto awkward = [](unsigned char c) {
    return c < 0x80 && std::isalnum(c) == 0 && c != '-' && c != '.';
  };
  std::ranges::replace_if(stem, awkward, '_');
  return std::filesystem::path("results") / (stem + ".h5");
}

Config read_config(const Source& source, const std::vector<std::string>& changes) {
  if (source.text.size() > max_config_bytes) {
    throw InputError(
        located(source.name, {}, fmt::format("is past the limit of {} MiB", max_config_bytes >> 20)));
  }
  const std::filesystem::path path = source.name;
  Config config{parse_json(source), path.parent_path()};
  config.json.expect(Json::Kind::object);
  for (const std::string& change : changes) apply_change(config.json, change);
  if (config.json.find("name") == nullptr) config.json.set("name", path.stem().string());
  if (const Json& name = config.json.at("name"); name.as_text().empty() || name.text.size() > 200) {
    name.fail("'name' must have 1 to 200 bytes");
  }
  if (const Json* folder = config.json.find("folder")) config.folder /= folder->as_text();
  return config;
}

}  // namespace lpf::runner
