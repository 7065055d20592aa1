#include "runner/analysis/summary.hpp"

#include <absl/container/btree_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "runner/store/provenance.hpp"

namespace lpf::runner {
namespace {

constexpr std::size_t most_particle_columns = 7;

// The groups that differ only in their particle count.
struct Series {
  std::vector<std::string> labels;
  absl::btree_map<double, const Group*> by_particles;  // 0 for a method that was given none
};

struct Layout {
  std::vector<std::string> header;
  std::vector<Series> series;
};

Layout lay_out(const Experiment& experiment, bool by_truth) {
  const std::size_t particles = experiment.axis("particles");
  std::vector<bool> shown = experiment.varying_axes();
  shown[experiment.axis("method")] = true;
  const auto kept = [&](const std::vector<std::string>& words) {
    std::vector<std::string> picked;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (shown[i] && i != particles) picked.push_back(words[i]);
    }
    return picked;
  };
  Layout layout{kept(experiment.axes)};
  absl::flat_hash_map<std::vector<std::string>, std::size_t> indices;
  for (const Group& group : experiment.groups) {
    if (group.by_truth != by_truth) continue;
    const std::vector<std::string> labels = group.labels();
    const auto [entry, added] = indices.try_emplace(kept(labels), layout.series.size());
    if (added) layout.series.push_back({entry->first});
    layout.series[entry->second].by_particles[experiment.particles(labels)] = &group;
  }
  return layout;
}

std::string shown_number(double value, const char* form) {
  return std::isnan(value) ? "-" : fmt::format(fmt::runtime(form), value);
}

std::string error_cell(const Group& group) {
  const StatusCounts counts = group.counts();
  const std::uint64_t collapsed = counts[std::to_underlying(Status::collapsed)];
  const std::uint64_t others = group.runs.size() - counts[std::to_underlying(Status::ok)] - collapsed;
  std::string cell = shown_number(group.error().value, group.by_truth ? "{:.4f}" : "{:.1e}");
  if (collapsed > 0) cell += fmt::format(" ({})", collapsed);
  if (others > 0) cell += fmt::format(" [{}]", others);
  return cell;
}

std::string error_title(bool by_truth) {
  return by_truth ? "Mean Brier score against the simulated truth (no exact baseline)"
                  : "Median KL divergence from the exact marginals";
}

constexpr const char* legend = "\n(n) runs collapsed and [n] failed; the error is that of the others.";

std::vector<double> particle_columns(const Layout& layout) {
  std::set<double> counts;
  for (const Series& series : layout.series) {
    for (const auto& entry : series.by_particles) counts.insert(entry.first);
  }
  return thinned(counts, most_particle_columns);
}

TextTable error_table(const Layout& layout, bool by_truth) {
  TextTable table{error_title(by_truth) + "." + legend, layout.header, {}, layout.header.size()};
  const std::vector<double> columns = particle_columns(layout);
  for (const double count : columns)
    table.header.push_back(count == 0 ? "default N" : fmt::format("N={}", count));
  for (const Series& series : layout.series) {
    std::vector<std::string>& row = table.rows.emplace_back(series.labels);
    for (const double count : columns) {
      const auto entry = series.by_particles.find(count);
      row.push_back(entry == series.by_particles.end() ? "" : error_cell(*entry->second));
    }
  }
  table.label_columns = table.header.size();  // flush left, the errors line up whatever follows them
  return table;
}

TextTable equal_time_table(const Layout& layout, bool by_truth, const Json& budgets) {
  TextTable table{
      error_title(by_truth) + ",\nwith the most particles whose median time is within each budget." + legend,
      layout.header};
  table.header.insert(table.header.begin(), "budget");
  table.label_columns = table.header.size();
  table.header.insert(table.header.end(),
                      {"particles", "seconds", "log evidence", by_truth ? "Brier" : "KL"});
  for (const Json& budget : budgets.items) {
    for (const Series& series : layout.series) {
      std::vector<std::string>& row = table.rows.emplace_back(series.labels);
      row.insert(row.begin(), budget.word() + " s");
      std::vector<std::string> cells{"none fits"};
      for (const auto& [count, group] : series.by_particles) {
        // A run that was cut off has to count as slow, or the limit would flatter the method.
        std::vector<double> times;
        times.reserve(group->runs.size());
        for (const Measurement& run : group->runs) {
          times.push_back(run.status == Status::ok || run.status == Status::collapsed ? run.seconds
                                                                                      : INFINITY);
        }
        const double seconds = median_of(std::move(times)).value;
        if (!(seconds <= budget.number)) continue;
        cells = {count == 0 ? "" : fmt::to_string(count), fmt::format("{:.4f}", seconds),
                 shown_number(mean_of(group->values(&Measurement::log_evidence)).value, "{:.2f}"),
                 error_cell(*group)};
      }
      row.insert(row.end(), cells.begin(), cells.end());
    }
  }
  return table;
}

}  // namespace

std::vector<TextTable> summarise(const Experiment& experiment) {
  const Json config = parse_json({experiment.file + " (config)", attribute(experiment.attributes, "config")});
  const Json* budgets = config.find("equal_time");
  std::vector<TextTable> tables;
  for (const bool by_truth : {false, true}) {
    const Layout layout = lay_out(experiment, by_truth);
    if (layout.series.empty()) continue;
    tables.push_back(budgets != nullptr ? equal_time_table(layout, by_truth, *budgets)
                                        : error_table(layout, by_truth));
  }
  return tables;
}

std::string describe(const StatusCounts& counts) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) parts.push_back(fmt::format("{} {}", counts[i], status_names[i]));
  }
  return fmt::format("{} runs{}{}", std::reduce(counts.begin(), counts.end()), parts.empty() ? "" : ": ",
                     fmt::join(parts, ", "));
}

std::string describe_missing(const Coverage& coverage) {
  if (coverage.missing == 0) return "";
  return fmt::format("{} of {} runs are missing:\n  {}\n{}", coverage.missing,
                     coverage.missing + coverage.found(), fmt::join(coverage.first_missing, "\n  "),
                     coverage.missing > coverage.first_missing.size() ? "  ...\n" : "");
}

}  // namespace lpf::runner
