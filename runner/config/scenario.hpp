// The part of a config that says which models are filtered, and on which traces.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>

#include "filters/model/families.hpp"
#include "runner/config/plan.hpp"

namespace lpf::runner {

// All that it takes to make a scenario's trials.
struct Scenario {
  const Family* family = nullptr;  // if none, the model is in the files
  FamilyValues values;
  std::shared_ptr<const Source> domain, problem, prior, trace;
  std::string problem_name;
  Walk walk;
  std::size_t steps = 0;
  std::vector<Json> queries;
  bool exact_reference = true;
  std::uint64_t seed = 0;
  double size = 1;  // a rough measure of a trial's work, for sharing it out

  [[nodiscard]] Instance instance(std::uint64_t instance_seed) const;
};

// Grounds a scenario's queries after its trace, blaming the config for one that is wrong.
std::vector<Formula> ground_queries(const Scenario& scenario, Episode& episode);

// Reads each file once, so that a sweep sees one version of it from start to end.
class ScenarioReader {
 public:
  ScenarioReader(std::filesystem::path folder, std::span<const Family> families, std::uint64_t seed)
      : folder_(std::move(folder)), families_(families), seed_(seed) {}

  std::vector<std::pair<Point, Scenario>> read(const Json& block);

 private:
  struct File {
    std::shared_ptr<const Source> source;
    std::uint64_t hash = 0;
  };

  [[nodiscard]] const Family& family_named(const Json& name) const;
  [[nodiscard]] std::vector<Json> model_labels(const Json& model) const;
  const File& file(const Json& path);
  std::pair<Point, Scenario> resolve(Json labels, const Json& model, const Json& block);

  std::filesystem::path folder_;
  std::span<const Family> families_;
  std::uint64_t seed_;
  std::map<std::string, File> files_;
};

}  // namespace lpf::runner
