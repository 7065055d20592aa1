#include "runner/cli/learn_commands.hpp"

#ifdef LPF_TEXT

#include <fmt/format.h>

#include <set>

#include "filters/logic/errors.hpp"
#include "filters/text/locations/estimate.hpp"

namespace lpf {
namespace {

using namespace text;
namespace fs = std::filesystem;

constexpr std::uint64_t widest_window = 1000;

struct Arguments {
  std::vector<std::string> corpus;
  std::string measure = std::string(location_measures()[0].name);
  std::uint64_t window = 20;
  std::string assertions;
  std::vector<std::string> objects;
};

std::vector<std::string> measure_names() {
  std::vector<std::string> names;
  for (const Measure& measure : location_measures()) names.emplace_back(measure.name);
  return names;
}

const Measure& find_measure(const std::string& name) {
  const auto found = std::ranges::find(location_measures(), name, &Measure::name);
  if (found != location_measures().end()) return *found;
  throw InputError(
      fmt::format("lpf: unknown measure '{}'; there are {}", name, fmt::join(measure_names(), ", ")));
}

std::set<fs::path> corpus_files(const std::vector<std::string>& corpus) {
  std::set<fs::path> files;
  for (const std::string& path : corpus) {
    if (!fs::is_directory(path)) {
      files.insert(path);
      continue;
    }
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file() && entry.path().extension() == ".txt") files.insert(entry.path());
    }
  }
  if (files.empty()) throw InputError(fmt::format("{}: holds no .txt file", corpus[0]));
  return files;
}

void keep_only(const std::vector<std::string>& objects, const WordNet& wordnet, LocationEstimate& estimate) {
  std::set<std::string> wanted;
  for (const std::string& object : objects) {
    wanted.insert(term_for(object, wordnet));
    if (estimate.table.contains(term_for(object, wordnet))) continue;
    fmt::print(stderr, "The corpus suggests no location for '{}'.\n", object);
  }
  for (LocationTable* table : {&estimate.table, &estimate.unasserted}) {
    std::erase_if(*table, [&](const auto& entry) { return !wanted.contains(entry.first); });
  }
}

int learn_locations(const Arguments& arguments) {
  const Measure& measure = find_measure(arguments.measure);
  if (arguments.window < 1 || arguments.window > widest_window) {
    throw InputError(fmt::format("lpf: --window must be from 1 to {}", widest_window));
  }
  const WordNet wordnet;
  const Assertions assertions = arguments.assertions.empty()
                                    ? Assertions()
                                    : read_assertions(read_source(arguments.assertions), wordnet);
  NearnessCounter counter(wordnet, assertions, arguments.window);
  for (const fs::path& file : corpus_files(arguments.corpus)) counter.add(read_source(file).text);
  LocationEstimate estimate = estimate_locations(counter, measure, assertions, wordnet);
  if (estimate.table.empty()) {
    throw InputError(
        fmt::format("{}: no object is near a location significantly more often than chance; the corpus is "
                    "too small, or not English prose",
                    arguments.corpus[0]));
  }
  if (!arguments.objects.empty()) keep_only(arguments.objects, wordnet, estimate);
  fmt::print("# P(location | object), made by `lpf learn locations --measure {} --window {}`\n{}",
             measure.name, arguments.window, write_locations(estimate.table));
  if (!assertions.empty()) {
    fmt::print("# Suggested by the corpus, but missing from the assertions:\n{}",
               write_locations(estimate.unasserted, "# missing\t"));
  }
  return status::done;
}

}  // namespace

Command learn_locations_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"learn locations",
          "Learn where objects are found from plain text",
          "lpf learn locations novels/ --object bed --object stove",
          {{"CORPUS", "Text files, or folders of .txt files", &arguments->corpus, true},
           {"--measure", fmt::format("One of {}; the first by default", fmt::join(measure_names(), ", ")),
            &arguments->measure},
           {"--window", "How many words away is still near; 20 by default", &arguments->window},
           {"--assertions,--conceptnet",
            "An Open Mind or ConceptNet file to cross-reference; what it lacks is listed at the end",
            &arguments->assertions},
           {"--object", "Print only this object; may be repeated", &arguments->objects}},
          [arguments] { return learn_locations(*arguments); }};
}

}  // namespace lpf

#endif
