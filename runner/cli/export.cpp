#include <fmt/core.h>

#include "runner/cli/sweep_commands.hpp"
#include "runner/store/csv.hpp"

namespace lpf {
namespace {

struct Arguments {
  std::string file;
  bool trials = false;
};

int export_csv(const Arguments& arguments) {
  const auto results = runner::Results::open({arguments.file});
  if (arguments.trials && !results.has_plan()) throw InputError(arguments.file + ": holds no trials");
  runner::write_csv(results, arguments.trials ? "trials" : "runs", stdout);
  if (const std::uint64_t missing = results.has_plan() ? results.coverage().missing : 0; missing > 0) {
    fmt::print(stderr, "{}: lacks {} of its sweep's runs\n", arguments.file, missing);
  }
  return status::done;
}

}  // namespace

Command export_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"export",
          "Print a result file as CSV, a row for each run",
          "lpf export results/talk.h5 > talk.csv",
          {{"FILE", "The result file; its sweep need not have finished", &arguments->file, true},
           {"--trials", "Print the trials and their exact baselines instead", &arguments->trials}},
          [arguments] { return export_csv(*arguments); }};
}

}  // namespace lpf
