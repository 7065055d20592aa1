#include "runner/analysis/figures.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "lpf_figures.hpp"
#include "runner/analysis/comparison.hpp"
#include "runner/store/provenance.hpp"
#include "runner/system/process.hpp"

namespace lpf::runner {
namespace {

constexpr int no_matplotlib = 3;
constexpr std::size_t most_points = 30;  // on a line; more would only slow the drawing

Json numbers(std::initializer_list<double> values) {
  Json list(Json::Kind::list);
  list.items.assign(values.begin(), values.end());
  return list;
}

Json history_of(std::span<const Experiment> experiments) {
  Json history(Json::Kind::list);
  if (experiments.size() == 1) return history;
  for (const Experiment& experiment : experiments) {
    Json& entry = history.items.emplace_back(Json::Kind::object);
    entry.set("commit", attribute(experiment.attributes, "commit"));
    entry.set("file", std::filesystem::path(experiment.file).stem().string());
    Json& ratios = entry.set("ratios", Json::Kind::list);
    for (const Finding& finding : compare(experiments[0], experiment).findings) {
      if (!finding.overall || finding.measure == "lost") continue;
      const Interval& size = finding.shift.size;
      Json& ratio = ratios.items.emplace_back(text_list({finding.measure, finding.subject}));
      ratio.items.push_back(numbers({std::exp(size.value), std::exp(size.low), std::exp(size.high)}));
    }
  }
  return history;
}

std::map<std::string, std::vector<double>> particles_drawn(const Experiment& experiment) {
  std::map<std::string, std::set<double>> by_method;
  for (const Group& group : experiment.groups) {
    const std::vector<std::string> labels = group.labels();
    by_method[labels[experiment.axis("method")]].insert(experiment.particles(labels));
  }
  std::map<std::string, std::vector<double>> drawn;
  for (const auto& [method, counts] : by_method) drawn[method] = thinned(counts, most_points);
  return drawn;
}

// JSON Lines: a heading, then each group.
std::string figure_data(std::span<const Experiment> experiments, bool with_pdf) {
  const Experiment& latest = experiments.back();
  Json heading(Json::Kind::object);
  heading.set("formats", with_pdf ? text_list({"svg", "pdf"}) : text_list({"svg"}));
  heading.set("axes", text_list(latest.axes));
  heading.set("history", history_of(experiments));
  std::string lines = to_text(heading) + "\n";
  if (!latest.is_sweep) return lines;
  const auto drawn = particles_drawn(latest);
  for (const Group& group : latest.groups) {
    const std::vector<std::string> labels = group.labels();
    if (!std::ranges::binary_search(drawn.at(labels[latest.axis("method")]), latest.particles(labels)))
      continue;
    const Interval error = group.error();
    const Interval seconds = group.seconds();
    const auto runs = static_cast<double>(group.runs.size());
    const auto answered = static_cast<double>(group.counts()[std::to_underlying(Status::ok)]);
    Json line(Json::Kind::list);
    line.items = {text_list(labels),
                  group.by_truth ? 1.0 : 0.0,
                  numbers({error.value, error.low, error.high}),
                  numbers({seconds.value, seconds.low, seconds.high}),
                  runs,
                  runs - answered};
    lines += to_text(line) + "\n";
  }
  return lines;
}

std::string decoded(const Json* base64) {
  std::string bytes;
  if (base64 != nullptr && !absl::Base64Unescape(base64->text, &bytes)) base64->fail("a figure is damaged");
  return bytes;
}

}  // namespace

std::vector<Figure> draw_figures(std::span<const Experiment> experiments, bool with_pdf) {
  const char* chosen = std::getenv("LPF_PYTHON");
  const std::string python = chosen != nullptr ? chosen : LPF_PYTHON;
  // -c would import from the current folder, where anything may lie.
  const std::string script = fmt::format(
      "import sys\nsys.path = [folder for folder in sys.path if folder]\n"
      "try: import matplotlib\nexcept ImportError: sys.exit({})\n{}",
      no_matplotlib, figures_script);
  const ProcessResult result = run_process({python, "-c", script}, figure_data(experiments, with_pdf));
  if (result.status == no_matplotlib) {
    throw InputError(fmt::format(
        "lpf: {} has no matplotlib; install python3-matplotlib, or name another Python in LPF_PYTHON",
        python));
  }
  if (result.status != 0) throw InputError(fmt::format("lpf: {} could not draw the figures", python));
  std::vector<Figure> figures;
  for (const Json& figure : parse_json({"figures", result.output}).items) {
    figures.push_back({figure.at("name").text, figure.at("caption").text, decoded(figure.find("svg")),
                       decoded(figure.find("pdf"))});
  }
  return figures;
}

}  // namespace lpf::runner
