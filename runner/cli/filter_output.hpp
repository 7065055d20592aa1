// What `lpf filter` prints.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lpf {

struct FilterResult {
  struct Row {
    std::string name;
    double probability = 0;
    double error = 0;
  };
  struct Turn {
    std::size_t step = 0;
    std::string action;
    Row outcome;
  };

  std::string method;
  bool exact = false;
  std::size_t steps = 0;
  std::optional<std::size_t> at;
  std::optional<std::size_t> line;  // when following
  double log_evidence = 0;
  double seconds = 0;
  std::vector<Row> marginals;
  std::vector<Row> queries;
  std::optional<std::vector<Turn>> explanation;
};

// On one line.
std::string to_json(const FilterResult& result);
std::string to_table(const FilterResult& result);

}  // namespace lpf
