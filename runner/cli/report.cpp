#include <fmt/core.h>

#include <algorithm>

#include "runner/analysis/page.hpp"
#include "runner/cli/sweep_commands.hpp"
#include "runner/store/provenance.hpp"

namespace lpf {
namespace {

using namespace runner;
namespace fs = std::filesystem;

struct Arguments {
  std::vector<std::string> files;
  std::string out;
  std::string figures;
};

int report(const Arguments& arguments) {
  std::vector<Experiment> experiments;
  experiments.reserve(arguments.files.size());
  for (const std::string& file : arguments.files) experiments.push_back(read_experiment(file));
  const auto commit_time = [](const Experiment& experiment) {
    return attribute(experiment.attributes, "commit_time");
  };
  if (!std::ranges::contains(experiments, "", commit_time))
    std::ranges::stable_sort(experiments, {}, commit_time);
  if (experiments.size() == 1 && !experiments[0].is_sweep) {
    throw InputError(arguments.files[0] +
                     ": benchmarks have only a history to report, which takes two files");
  }

  fs::path page =
      fs::path(experiments.back().file).replace_extension(experiments.size() > 1 ? ".history.html" : ".html");
  if (!arguments.out.empty()) page = arguments.out;
  if (page.extension() != ".html" && page.extension() != ".htm") {
    throw InputError(
        fmt::format("--out: '{}' must end in .html; --figures writes SVG and PDF", page.string()));
  }
  const std::vector<Figure> figures = draw_figures(experiments, !arguments.figures.empty());
  write_file(page, report_page(experiments, figures));
  fmt::print("{}\n", page.string());
  if (arguments.figures.empty()) return status::done;
  for (const Figure& figure : figures) {
    const fs::path stem = fs::path(arguments.figures) / figure.name;
    write_file(with_suffix(stem, ".svg"), figure.svg);
    write_file(with_suffix(stem, ".pdf"), figure.pdf);
    fmt::print("{}.{{svg,pdf}}\n", stem.string());
  }
  return status::done;
}

}  // namespace

Command report_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"report",
          "Write a page of figures and tables; for several files, their history by commit",
          "lpf report results/talk.h5 --figures results/figures",
          {{"FILE", "Result files, or Google Benchmark's JSON files", &arguments->files, true},
           {"--out", "The page; by default beside the last file, ending in .html", &arguments->out},
           {"--figures", "A folder to get each figure as SVG and PDF", &arguments->figures}},
          [arguments] { return report(*arguments); }};
}

}  // namespace lpf
