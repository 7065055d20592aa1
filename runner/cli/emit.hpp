// Hands over the model that a text became, so that `lpf filter` can be run on it.
#pragma once

#include <filesystem>
#include <string_view>

#include "runner/system/files.hpp"

namespace lpf {

inline void emit_model(const std::filesystem::path& folder, std::string_view domain, std::string_view problem,
                       std::string_view trace) {
  std::filesystem::create_directories(folder);
  runner::write_file(folder / "domain.pddl", domain);
  runner::write_file(folder / "problem.pddl", problem);
  runner::write_file(folder / "trace.plan", trace);
}

}  // namespace lpf
