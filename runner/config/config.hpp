// A config file, with the changes that the command line asks for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/config/json.hpp"

namespace lpf::runner {

inline constexpr std::size_t max_config_bytes = std::size_t{4} << 20;

struct Config {
  Json json;                     // an object that has a "name"
  std::filesystem::path folder;  // where its relative paths start

  [[nodiscard]] const std::string& name() const { return json.at("name").text; }
  // results/NAME.h5, with whatever is awkward in a file's name replaced.
  [[nodiscard]] std::filesystem::path default_output() const;
};

// Each change is KEY=VALUE. The key may be a path (model.fluents, blocks.0.steps); the value is JSON,
// a bare word, or several of them with commas between.
Config read_config(const Source& source, const std::vector<std::string>& changes = {});

}  // namespace lpf::runner
