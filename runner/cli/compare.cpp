#include <fmt/core.h>

#include "runner/analysis/comparison.hpp"
#include "runner/cli/sweep_commands.hpp"

namespace lpf {
namespace {

using namespace runner;

struct Arguments {
  std::string before;
  std::string after;
  Criteria criteria;
  bool all = false;
};

int compare_files(const Arguments& arguments) {
  if (const double alpha = arguments.criteria.alpha; alpha <= 0 || alpha >= 1) {
    throw InputError(fmt::format("--alpha: '{}' is not between 0 and 1", alpha));
  }
  const Experiment before = read_experiment(arguments.before);
  const Comparison comparison = compare(before, read_experiment(arguments.after), arguments.criteria);
  const std::size_t worse = comparison.count(Finding::Verdict::worse);
  fmt::print("{}\n", render(tabulate(comparison, arguments.all), SIZE_MAX));
  for (const std::string& note : comparison.notes) fmt::print("{}\n", note);
  fmt::print("{} worse and {} better, by more than {:g}%, in {} tests.\n", worse,
             comparison.count(Finding::Verdict::better), 100 * arguments.criteria.least_effect,
             comparison.findings.size());
  return worse > 0 ? status::some_failed : status::done;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"compare",
          "Test for a loss of speed or accuracy; the status is 1 if there is one",
          "lpf compare results/before.h5 results/after.h5",
          {{"OLD", "A result file, or Google Benchmark's JSON file", &arguments->before, true},
           {"NEW", "Another of the same kind", &arguments->after, true},
           {"--least-effect", "The relative change that counts; 0.05 by default",
            &arguments->criteria.least_effect},
           {"--alpha", "The accepted chance of any false alarm; 0.05 by default", &arguments->criteria.alpha},
           {"--all", "Also list each case that has not changed", &arguments->all}},
          [arguments] { return compare_files(*arguments); }};
}

}  // namespace lpf
