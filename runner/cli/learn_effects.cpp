#include "filters/model/learning/learn_effects.hpp"

#include <fmt/core.h>

#include "filters/logic/errors.hpp"
#include "runner/cli/learn_commands.hpp"

#ifdef LPF_TEXT
#include "filters/text/process/labelled.hpp"
#include "filters/text/process/training.hpp"
#endif

namespace lpf {
namespace {

struct Arguments {
  std::vector<std::string> inputs;
  std::string domain;
  std::string problem;
  bool closed_world = false;
};

int learn_from_traces(const Arguments& arguments) {
  if (arguments.domain.empty() && !arguments.problem.empty())
    throw InputError("lpf: --problem needs --domain");
  Observations observations{.closed_world = arguments.closed_world};
  if (!arguments.domain.empty()) observations.domain = read_source(arguments.domain);
  if (!arguments.problem.empty()) observations.problem = read_source(arguments.problem);
  for (const std::string& trace : arguments.inputs) observations.traces.push_back(read_source(trace));
  const LearnedDomain learned = learn_effects(observations);
  fmt::print("{}", learned.text);
  for (const std::string& warning : learned.warnings) fmt::print(stderr, "{}\n", warning);
  return status::done;
}

int learn_from_stories(const Arguments& arguments) {
#ifdef LPF_TEXT
  if (!arguments.domain.empty() || !arguments.problem.empty() || arguments.closed_world) {
    throw InputError(
        "lpf: --domain, --problem and --closed-world are for traces, not for a folder of stories");
  }
  std::vector<text::LabelledProcess> stories;
  for (const std::string& folder : arguments.inputs) {
    std::ranges::move(text::read_labelled(folder), std::back_inserter(stories));
  }
  const text::WordNet wordnet;
  const text::Parser parser(wordnet);
  fmt::print(
      "# Made by `lpf learn effects` from {} labelled processes, for `lpf track --outcomes`.\n"
      "# What became of the things that common verbs were said of:\n{}"
      "# The weights, which also take in the rest of the text:\n{}",
      stories.size(), tabulate_verbs(stories, parser, wordnet),
      write_weights(learn_weights(stories, parser, wordnet)));
  return status::done;
#else
  throw InputError(fmt::format("{}: is a folder, and this lpf was built without text", arguments.inputs[0]));
#endif
}

}  // namespace

Command learn_effects_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"learn effects",
          "Learn actions from traces, or verbs from labelled stories",
          "lpf simulate domain.pddl problem.pddl --steps 10000 --observe-all > walk.trace\n"
          "  lpf learn effects walk.trace --domain domain.pddl --problem problem.pddl > learned.pddl\n"
          "  lpf learn effects propara/train > outcomes.tsv",
          {{"INPUT", "Traces; or folders that hold sentences.tsv and answers.tsv", &arguments->inputs, true},
           {"--domain", "Take types, predicates and parameters from this domain, but no action's body",
            &arguments->domain},
           {"--problem", "Take the facts that no trace mentions from this problem", &arguments->problem},
           {"--closed-world", "What an observation does not list is false", &arguments->closed_world}},
          [arguments] {
            const bool stories = std::filesystem::is_directory(arguments->inputs[0]);
            return stories ? learn_from_stories(*arguments) : learn_from_traces(*arguments);
          }};
}

}  // namespace lpf
