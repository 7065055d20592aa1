// The arguments DOMAIN [PROBLEM] [TRACE], --prior and --problem, which several commands share.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/cli/command.hpp"

namespace lpf {

struct ModelOptions {
  std::vector<std::string> files;
  std::string prior;
  std::string problem_name;

  // `usage` spells the files that the command takes.
  std::vector<Option> options(const std::string& usage);

  // Loads the first `count` files, and lists the Bayes net's hidden nodes on standard error.
  [[nodiscard]] std::shared_ptr<const Model> load(std::size_t count) const;
  [[nodiscard]] std::shared_ptr<const Model> load(Source domain, std::optional<Source> problem) const;

  void expect_files(std::size_t least, std::size_t most, const std::string& usage) const;
};

}  // namespace lpf
