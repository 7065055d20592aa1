// Learns a PPDDL domain from traces in which the state is observed before and after actions.
//
//   LearnedDomain learned = learn_effects({.traces = {read_source("walk.trace")}});
//   auto domain = load_domain({"learned", learned.text});
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/model/source.hpp"

namespace lpf {

struct Observations {
  std::vector<Source> traces;
  std::optional<Source> domain;   // gives names, types and parameters; its actions' bodies play no part
  std::optional<Source> problem;  // gives the facts that no trace mentions, such as a road map
  bool closed_world = false;      // what an observation does not list is false
};

struct LearnedDomain {
  std::string text;
  std::vector<std::string> warnings;
};

// Throws InputError if the traces are malformed or show no change at all.
LearnedDomain learn_effects(const Observations& observations);

}  // namespace lpf
