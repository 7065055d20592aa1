#include "runner/analysis/page.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "runner/analysis/comparison.hpp"
#include "runner/analysis/summary.hpp"
#include "runner/store/provenance.hpp"

namespace lpf::runner {
namespace {

constexpr std::size_t most_rows = 1000;

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 58rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ddd; }
figure { margin: 2rem 0; }
img { max-width: 100%; zoom: 1.3; }
figcaption, .note { color: #555; font-size: 0.9rem; }
.table { overflow: auto; max-height: 40rem; }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.6rem; text-align: right; white-space: pre; }
th { position: sticky; top: 0; background: #e8e8e8; }
tr:nth-child(odd) { background: #f6f6f6; }
.label { text-align: left; }
pre { white-space: pre-wrap; background: #f6f6f6; padding: 0.7rem; font-size: 0.85rem; }
</style>
)";

std::string escaped(std::string_view text) {
  return absl::StrReplaceAll(
      std::string(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{}>{}</{}>\n", tag, escaped(text), tag.substr(0, tag.find(' ')));
}

std::string note(std::string_view text) {
  return element("p class=note", text);
}

std::string html_table(const TextTable& table) {
  const auto row = [&](const std::vector<std::string>& cells, std::string_view tag) {
    std::string html = "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      html += element(fmt::format("{}{}", tag, i < table.label_columns ? " class=label" : ""), cells[i]);
    }
    return html + "</tr>\n";
  };
  std::string html = element("p", table.title) + "<div class=table><table>\n" + row(table.header, "th");
  for (std::size_t i = 0; i < std::min(most_rows, table.rows.size()); ++i) html += row(table.rows[i], "td");
  html += "</table></div>\n";
  if (table.rows.size() <= most_rows) return html;
  return html + note(fmt::format("{} more rows are left out; lpf export has every run.",
                                 table.rows.size() - most_rows));
}

std::string html_figure(const Figure& figure) {
  return fmt::format("<figure><img alt=\"{}\" src=\"data:image/svg+xml;base64,{}\">\n{}</figure>\n",
                     escaped(figure.caption), absl::Base64Escape(figure.svg),
                     element("figcaption", figure.caption));
}

std::string lost_runs(const Experiment& experiment) {
  std::vector<bool> shown = experiment.varying_axes();
  shown[experiment.axis("method")] = true;
  TextTable table{"The cases in which some run gave no answer.", {"case", "outcome"}, {}, 2};
  for (const Group& group : experiment.groups) {
    const StatusCounts counts = group.counts();
    if (counts[std::to_underlying(Status::ok)] == group.runs.size()) continue;
    table.rows.push_back({experiment.describe(group, shown), describe(counts)});
  }
  std::string html = table.rows.empty() ? element("p", "Every run gave an answer.") : html_table(table);
  for (const std::string& message : experiment.messages) html += element("pre", message);
  return html;
}

TextTable provenance_table(std::span<const Experiment> experiments) {
  const std::vector<std::string> keys{"version", "commit", "build", "host", "threads", "seed", "created"};
  TextTable table{"Where the results come from.", {"file"}, {}, 1 + keys.size()};
  table.header.insert(table.header.end(), keys.begin(), keys.end());
  for (const Experiment& experiment : experiments) {
    std::vector<std::string>& row =
        table.rows.emplace_back(1, std::filesystem::path(experiment.file).filename());
    for (const std::string& key : keys) row.push_back(attribute(experiment.attributes, key));
  }
  return table;
}

}  // namespace

std::string report_page(std::span<const Experiment> experiments, std::span<const Figure> figures) {
  const Experiment& latest = experiments.back();
  const std::string name = attribute(latest.attributes, "name");
  std::string html = std::string(head) + element("title", name) + element("h1", name);
  if (latest.is_sweep) html += element("p", describe(latest.coverage.counts) + ".");
  if (latest.coverage.missing > 0) html += element("pre", describe_missing(latest.coverage));
  if (experiments.size() > 1) {
    const Experiment& previous = experiments[experiments.size() - 2];
    const Comparison comparison = compare(previous, latest);
    html += element("h2", "The last change") +
            element("p", fmt::format("From {} to {}.", previous.file, latest.file));
    html += html_table(tabulate(comparison, false));
    for (const std::string& text : comparison.notes) html += note(text);
  }
  html += element("h2", "Figures");
  html += note(
      "Bands are 95% intervals. Errors and times are those of the runs that gave an answer. "
      "An error of 0, as exact answers have, is an open mark on the lower edge.");
  for (const Figure& figure : figures) html += html_figure(figure);
  if (latest.is_sweep) {
    html += element("h2", "Errors");
    for (const TextTable& table : summarise(latest)) html += html_table(table);
    html += element("h2", "Collapsed and failed runs") + lost_runs(latest);
  }
  html += element("h2", "Provenance") + html_table(provenance_table(experiments));
  if (latest.is_sweep) html += element("pre", attribute(latest.attributes, "config"));
  return html + "</html>\n";
}

}  // namespace lpf::runner
