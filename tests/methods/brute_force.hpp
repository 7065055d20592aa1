// Small random models, and their answers by listing every state. The models are made here as trees and
// only handed to the library as text, so the two sides share no parser, grounder or arithmetic.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lpf {

struct WorkedCase {
  std::string domain;
  std::string problem;
  std::vector<std::string> items;
  std::vector<std::string> queries;
  std::vector<double> probabilities;
  double log_evidence = 0;
  std::optional<std::size_t> impossible_item;
};

WorkedCase random_worked_case(std::uint64_t seed);

}  // namespace lpf
