#include "runner/config/scenario.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "filters/logic/errors.hpp"
#include "runner/config/axis.hpp"

namespace lpf::runner {
namespace {

constexpr double max_steps = 10'000'000;

// Line endings and indentation are no part of a model, so they change neither ids nor seeds.
std::uint64_t hash_content(std::string text) {
  std::ranges::replace_if(text, [](char c) { return absl::ascii_isspace(c); }, ' ');
  absl::RemoveExtraAsciiWhitespace(&text);
  return hash_text(text);
}

std::vector<Json> family_labels(const Json& model, const Family& family) {
  std::vector<std::string> keys{"family"};
  for (const FamilyParameter& parameter : family.parameters) keys.push_back(parameter.name);
  model.allow_keys(keys);
  std::vector<Json> labels{Json::Kind::object};
  labels[0].set("family", family.name);
  for (const FamilyParameter& parameter : family.parameters) {
    Json standard(parameter.standard);
    standard.key = parameter.name;
    const Json* given = model.find(parameter.name);
    labels = crossed(labels, number_axis(given != nullptr ? *given : standard, parameter.least,
                                         parameter.most, parameter.whole));
  }
  return labels;
}

std::vector<Json> file_labels(const Json& model) {
  model.allow_keys({"family", "domain", "problem", "problem_name", "prior", "readings", "accuracy"});
  if (model.find("domain") == nullptr) model.fail("a model needs a 'family' or a 'domain'");
  std::vector<Json> labels{Json::Kind::object};
  for (const char* key : {"domain", "problem", "problem_name", "prior"}) {
    if (const Json* axis = model.find(key)) labels = crossed(labels, text_axis(*axis));
  }
  if (const Json* axis = model.find("accuracy")) labels = crossed(labels, number_axis(*axis, 0, 1, false));
  return labels;
}

std::vector<Json> trace_axis(const Json& block) {
  const Json* trace = block.find("trace");
  if (trace == nullptr) return number_axis(block.at("steps"), 0, max_steps, true);
  if (block.find("steps") != nullptr) trace->fail_at_key("give 'steps' or a recorded 'trace', not both");
  return text_axis(*trace);
}

bool wants_exact_reference(const Json& block) {
  const Json* reference = block.find("reference");
  if (reference == nullptr || reference->as_text() == "exact") return true;
  if (reference->text != "truth") {
    reference->fail(fmt::format("the reference is 'exact' or 'truth', not '{}'", reference->text));
  }
  return false;
}

}  // namespace

Instance Scenario::instance(std::uint64_t instance_seed) const {
  if (family != nullptr) return family->generate(values, steps, instance_seed);
  Instance files{{.domain = *domain, .problem_name = problem_name}, walk};
  if (problem) files.sources.problem = *problem;
  if (prior) files.sources.prior = *prior;
  return files;
}

std::vector<Formula> ground_queries(const Scenario& scenario, Episode& episode) {
  std::vector<Formula> formulas;
  for (const Json& query : scenario.queries) {
    try {
      formulas.push_back(episode.query_now(query.text));
    } catch (const InputError& error) {
      query.fail(error.what());
    }
  }
  return formulas;
}

const Family& ScenarioReader::family_named(const Json& name) const {
  const auto family = std::ranges::find(families_, name.as_text(), &Family::name);
  if (family != families_.end()) return *family;
  std::vector<std::string> names;
  for (const Family& known : families_) names.push_back(known.name);
  const std::string hint = did_you_mean(name.text, names);
  name.fail(fmt::format("unknown family '{}'{}", name.text,
                        hint.empty() ? fmt::format("; there are {}", fmt::join(names, ", ")) : hint));
}

std::vector<Json> ScenarioReader::model_labels(const Json& model) const {
  model.expect(Json::Kind::object);
  if (model.find("family") == nullptr) return file_labels(model);
  std::vector<Json> labels;
  for (const Json& name : text_axis(model.at("family"))) {
    std::ranges::move(family_labels(model, family_named(name)), std::back_inserter(labels));
  }
  return labels;
}

const ScenarioReader::File& ScenarioReader::file(const Json& path) {
  File& file = files_[path.text];
  if (file.source) return file;
  try {
    // A bare "-" would mean standard input.
    file.source = std::make_shared<Source>(read_source(folder_ / (path.text == "-" ? "./-" : path.text)));
  } catch (const InputError& error) {
    path.fail(error.what());
  }
  file.hash = hash_content(file.source->text);
  return file;
}

std::pair<Point, Scenario> ScenarioReader::resolve(Json labels, const Json& model, const Json& block) {
  Scenario scenario{.exact_reference = wants_exact_reference(block), .seed = seed_};
  const std::map<std::string, std::shared_ptr<const Source>*> slots{{"domain", &scenario.domain},
                                                                    {"problem", &scenario.problem},
                                                                    {"prior", &scenario.prior},
                                                                    {"trace", &scenario.trace}};
  for (const Json& label : labels.items) {
    std::uint64_t content = hash_text(label.word());
    if (const auto slot = slots.find(label.key); slot != slots.end()) {
      const File& read = file(label);
      *slot->second = read.source;
      content = read.hash;
      scenario.size *= 1 + static_cast<double>(read.source->text.size()) / 1000;
    } else if (label.key == "family") {
      scenario.family = &family_named(label);
    } else if (label.key == "problem_name") {
      scenario.problem_name = label.text;
    } else if (label.key == "steps") {
      scenario.steps = static_cast<std::size_t>(label.number);
    } else if (scenario.family != nullptr) {
      scenario.values[label.key] = label.number;
    } else {
      scenario.walk.accuracy = label.number;
    }
    scenario.size *= std::max(1.0, label.number);
    scenario.seed = combine(combine(scenario.seed, hash_text(label.key)), content);
  }
  if (const Json* readings = model.find("readings")) {
    for (const Json& reading : text_axis(*readings)) {
      scenario.walk.readings.push_back(reading.text);
      scenario.seed = combine(scenario.seed, hash_content(reading.text));
    }
  }
  // What is asked about a trace changes the rows, but not the trace.
  std::uint64_t id = combine(scenario.seed, scenario.exact_reference ? 1 : 0);
  if (const Json* queries = block.find("queries")) scenario.queries = text_axis(*queries);
  for (const Json& query : scenario.queries) id = combine(id, hash_content(query.text));
  return {Point{std::move(labels), id}, std::move(scenario)};
}

std::vector<std::pair<Point, Scenario>> ScenarioReader::read(const Json& block) {
  std::vector<std::pair<Point, Scenario>> scenarios;
  for (const Json& model : one_or_many(block.at("model"))) {
    const std::vector<Json> models = model_labels(model);
    for (Json& labels : crossed(models, trace_axis(block))) {
      scenarios.push_back(resolve(std::move(labels), model, block));
    }
    if (scenarios.size() > max_axis_values) {
      model.fail(fmt::format("'model' is past the limit of {} combinations", max_axis_values));
    }
  }
  return scenarios;
}

}  // namespace lpf::runner
