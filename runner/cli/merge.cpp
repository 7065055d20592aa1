#include <fmt/core.h>

#include "runner/analysis/summary.hpp"
#include "runner/cli/sweep_commands.hpp"
#include "runner/store/output.hpp"
#include "runner/store/provenance.hpp"

namespace lpf {
namespace {

using namespace runner;
namespace fs = std::filesystem;

struct Arguments {
  std::string out;
  std::vector<std::string> parts;
};

// A shard may have grown from an earlier config, but its newest file has to have the others' plan.
void check_same_plan(const std::vector<fs::path>& shards) {
  std::string plan;
  for (const fs::path& shard : shards) {
    const std::vector<fs::path> files = files_of(shard);
    const ResultReader reader(files.empty() ? shard : files.back());
    reader.check_format();
    const std::string own = attribute(reader.attributes(), "plan");
    if (own.empty()) throw InputError(fmt::format("{}: holds no sweep to merge", shard.string()));
    if (!plan.empty() && own != plan) {
      throw Mismatch(fmt::format("{}: does not match {}: their configs, seeds or model files differ",
                                 shard.string(), shards[0].string()));
    }
    plan = own;
  }
}

int merge(const Arguments& arguments) {
  std::vector<fs::path> shards;
  for (const fs::path part : arguments.parts) {
    std::ranges::move(fs::is_directory(part) ? outputs_in(part) : std::vector{part},
                      std::back_inserter(shards));
  }
  if (shards.empty()) throw InputError(arguments.parts[0] + ": holds no result files");
  check_same_plan(shards);

  Output output(arguments.out);
  std::vector<fs::path> files = files_of(output.path());  // what it holds already is kept
  for (const fs::path& shard : shards) std::ranges::move(files_of(shard), std::back_inserter(files));
  const Results results(files);
  Attributes attributes = results.attributes();
  attributes.erase("shard");
  output.join(results, attributes);

  const Coverage coverage = results.coverage();
  fmt::print("{}: {}\n", arguments.out, describe(coverage.counts));
  fmt::print(stderr, "{}", describe_missing(coverage));
  return coverage.missing + coverage.failures() > 0 ? status::some_failed : status::done;
}

}  // namespace

Command merge_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"merge",
          "Join the shards of a sweep, and name the runs that are missing",
          "lpf merge results/talk.h5 results/talk.*-of-4.h5",
          {{"OUT", "The file to write, or to add to", &arguments->out, true},
           {"PART", "Shards, finished or not, or folders of them", &arguments->parts, true}},
          [arguments] { return merge(*arguments); }};
}

}  // namespace lpf
