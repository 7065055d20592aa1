// `lpf simulate`
#include "filters/model/simulate.hpp"

#include <fmt/core.h>

#include "filters/logic/errors.hpp"
#include "runner/cli/model_commands.hpp"
#include "runner/cli/model_options.hpp"

namespace lpf {
namespace {

constexpr std::uint64_t max_steps = 10'000'000;

struct Arguments {
  ModelOptions model;
  std::uint64_t steps = 0;
  std::uint64_t seed = 1;
  Walk walk;
};

int run(const Arguments& arguments) {
  arguments.model.expect_files(1, 2, "DOMAIN [PROBLEM]");
  if (arguments.steps > max_steps)
    throw InputError(fmt::format("lpf: --steps {} is past the limit of {}", arguments.steps, max_steps));
  if (arguments.walk.accuracy > 1) throw InputError("lpf: --accuracy is a probability from 0 to 1");
  Episode episode(arguments.model.load(arguments.model.files.size()));
  for (const std::string& reading : arguments.walk.readings) episode.query_now(reading);
  fmt::print("{}", simulate(episode, arguments.steps, arguments.seed, arguments.walk).trace);
  if (episode.action_count() < arguments.steps) {
    fmt::print(stderr, "lpf: the walk ends after {} steps, where no action applies\n",
               episode.action_count());
  }
  return status::done;
}

}  // namespace

Command simulate_command() {
  const auto arguments = std::make_shared<Arguments>();
  std::vector<Option> options = arguments->model.options("DOMAIN [PROBLEM]");
  options.insert(
      options.end(),
      {{"--steps", "How many actions to take", &arguments->steps, true},
       {"--seed", "The random seed (default 1)", &arguments->seed},
       {"--read",
        "A formula to read after actions with no sensor (default: any fluent, if the model has no sensors)",
        &arguments->walk.readings},
       {"--accuracy", "How often a random reading is right (default 0.9)", &arguments->walk.accuracy},
       {"--observe-all", "Write the whole state at the start and after each action",
        &arguments->walk.observe_all}});
  return {"simulate", "Write a random walk through a model as a trace",
          "lpf simulate domain.pddl problem.pddl --steps 50 > walk.plan", options,
          [arguments] { return run(*arguments); }};
}

}  // namespace lpf
