// Hands over the model that a text became, so that `lpf filter` can be run on it.
#pragma once

#include <fmt/os.h>

#include <filesystem>
#include <string_view>

namespace lpf {

inline void emit_model(const std::filesystem::path& folder, std::string_view domain, std::string_view problem,
                       std::string_view trace) {
  std::filesystem::create_directories(folder);
  for (const auto& [name, text] : {std::pair("domain.pddl", domain), std::pair("problem.pddl", problem),
                                   std::pair("trace.plan", trace)}) {
    auto file = fmt::output_file((folder / name).string());
    file.print("{}", text);
    file.close();
  }
}

}  // namespace lpf
