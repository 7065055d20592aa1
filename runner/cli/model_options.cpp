#include "runner/cli/model_options.hpp"

#include <fmt/format.h>

#include "filters/logic/errors.hpp"
#include "filters/model/model.hpp"

namespace lpf {

std::vector<Option> ModelOptions::options(const std::string& usage) {
  return {{"FILES", usage, &files, true},
          {"--prior", "A Bayes net in BIF for the initial state", &prior},
          {"--problem", "Which problem to use, if the file has several", &problem_name}};
}

std::shared_ptr<const Model> ModelOptions::load(std::size_t count) const {
  Source domain = read_source(files[0]);
  return load(std::move(domain), count > 1 ? std::optional(read_source(files[1])) : std::nullopt);
}

std::shared_ptr<const Model> ModelOptions::load(Source domain, std::optional<Source> problem) const {
  ModelSources sources{
      .domain = std::move(domain), .problem = std::move(problem), .problem_name = problem_name};
  if (!prior.empty()) sources.prior = read_source(prior);
  auto model = load_model(sources);
  if (!model->hidden_nodes.empty()) {
    fmt::print(stderr, "{}: these nodes name no atom and stay hidden: {}\n", prior,
               fmt::join(model->hidden_nodes, ", "));
  }
  return model;
}

void ModelOptions::expect_files(std::size_t least, std::size_t most, const std::string& usage) const {
  if (files.size() >= least && files.size() <= most) return;
  throw InputError(fmt::format("lpf: expected the files {}, but was given {}", usage, fmt::join(files, " ")));
}

}  // namespace lpf
