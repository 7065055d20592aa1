#include "tests/fuzz/readers.hpp"

#include <cmath>

#include "filters/logic/errors.hpp"
#include "filters/methods/filter.hpp"
#include "filters/model/load.hpp"
#include "filters/model/simulate.hpp"
#include "runner/config/sweep.hpp"

namespace lpf::fuzz {
namespace {

Source seed(const std::string& name) {
  return read_source(LPF_SOURCE_DIR "/tests/fuzz/seeds/" + name);
}

bool accepts(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError&) {
    return false;
  } catch (const ImpossibleTrace&) {
    return true;
  } catch (const Exhausted&) {
    return true;
  }
  return true;
}

// The text's length picks the method, so that a failure repeats.
void filter(const Episode& episode, std::string_view text) {
  const std::vector<Method> methods = built_in_methods();
  const Limits limits{.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500),
                      .memory = 32 << 20};
  const Estimate estimate = run_filter(methods[text.size() % methods.size()], episode, episode.fluents(),
                                       {.particles = 64, .limits = limits});
  const auto is_probability = [](double value) { return value >= 0 && value <= 1 + 1e-9; };
  if (!std::isfinite(estimate.log_evidence) || !std::ranges::all_of(estimate.probabilities, is_probability))
    throw std::logic_error("the estimate is no distribution");
}

void walk_and_filter(const ModelSources& sources, std::string_view text) {
  Episode episode(load_model(sources));
  simulate(episode, 4, 1);
  filter(episode, text);
}

}  // namespace

bool try_pddl(std::string_view text) {
  return accepts([&] { walk_and_filter({.domain = {"fuzz", std::string(text)}}, text); });
}

bool try_trace(std::string_view text) {
  static const Episode start(load_model({.domain = seed("pddl/rooms.pddl")}));
  return accepts([&] {
    Episode episode = start;
    episode.append({"fuzz", std::string(text)});
    filter(episode, text);
  });
}

bool try_bif(std::string_view text) {
  static const Source garden = seed("pddl/garden.pddl");
  return accepts([&] { walk_and_filter({.domain = garden, .prior = {{"fuzz", std::string(text)}}}, text); });
}

bool try_config(std::string_view text) {
  static const Source home = seed("config/families.json");  // relative paths start beside it
  const std::vector<Method> methods = built_in_methods();
  const std::vector<Family> families = built_in_families();
  return accepts(
      [&] { runner::read_sweep(runner::read_config({home.name, std::string(text)}), methods, families); });
}

}  // namespace lpf::fuzz
