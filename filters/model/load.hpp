// Reads models. Everything here throws InputError for text that it cannot accept.
//
//   auto model = load_model({.domain = read_source("domain.pddl"), .problem = read_source("p.pddl")});
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "filters/model/source.hpp"

namespace lpf {

struct Domain;
struct Model;

struct ModelSources {
  Source domain;
  std::optional<Source> problem;  // absent when it shares the domain's file
  std::optional<Source> prior;    // a Bayes net in BIF
  std::string problem_name;       // picks one of several problems in a file
};

// A model never changes, so any number of threads can share it.
std::shared_ptr<const Model> load_model(const ModelSources& sources);

// The same in two stages, for many problems on one domain.
std::shared_ptr<const Domain> load_domain(const Source& source);
std::shared_ptr<const Model> load_problem(std::shared_ptr<const Domain> domain, const Source& problem,
                                          const std::string& problem_name = {},
                                          const std::optional<Source>& prior = {});

}  // namespace lpf
