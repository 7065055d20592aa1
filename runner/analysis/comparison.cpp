#include "runner/analysis/comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runner/store/provenance.hpp"

namespace lpf::runner {
namespace {

using Verdict = Finding::Verdict;

// What the caches hold when a run starts moves its time by a few microseconds, and alike in all trials
// of a case, since they follow the same work. So a single case has to change by this much more.
constexpr double cache_seconds = 5e-6;

// Below this an error is rounding, and a time is less than any clock shows.
double log_of(double value) {
  return std::log(std::max(value, 1e-12));
}

// The pairs of runs behind one subject. Runs that share a trial are not independent, so each trial
// gives one sample: the median of its differences.
class Pairs {
 public:
  void add(std::uint64_t trial, const Measurement& before, const Measurement& after) {
    const bool was_lost = before.status != Status::ok;
    const bool is_lost = after.status != Status::ok;
    lost_before_ += was_lost ? 1 : 0;
    lost_after_ += is_lost ? 1 : 0;
    broke_ |= after.status == Status::error && before.status != Status::error;
    if (was_lost != is_lost) lost_.emplace_back(trial, is_lost ? 1 : -1);
    if (was_lost || is_lost) return;
    const auto error = std::isnan(before.kl + after.kl) ? &Measurement::brier : &Measurement::kl;
    add_ratio(time_, trial, before.seconds, after.seconds);
    add_ratio(error_, trial, before.*error, after.*error);
  }

  void test(const std::string& subject, bool overall, double margin, double time_slack,
            std::vector<Finding>& findings) {
    const auto test_one = [&](const char* measure, Differences& differences, double least) {
      if (differences.empty()) return;
      const std::vector<double> samples = by_trial(differences);
      findings.push_back({subject, measure, overall, samples.size(), paired_shift(samples, least),
                          lost_before_, lost_after_});
    };
    test_one("time", time_, margin + time_slack);
    test_one("error", error_, margin);
    test_one("lost", lost_, 0);
    // Collapses and timeouts come by chance, but a new error is a fault however rare.
    if (broke_ && !lost_.empty()) findings.back().shift = {.p_above = 0, .least_p = 0};
  }

 private:
  using Differences = std::vector<std::pair<std::uint64_t, double>>;

  static void add_ratio(Differences& differences, std::uint64_t trial, double before, double after) {
    if (std::isfinite(before + after)) differences.emplace_back(trial, log_of(after) - log_of(before));
  }

  static std::vector<double> by_trial(Differences& differences) {
    std::ranges::sort(differences);
    std::vector<double> medians;
    for (std::size_t first = 0, end = 0; first < differences.size(); first = end) {
      while (end < differences.size() && differences[end].first == differences[first].first) ++end;
      medians.push_back((differences[(first + end - 1) / 2].second + differences[(first + end) / 2].second) /
                        2);
    }
    return medians;
  }

  Differences time_, error_, lost_;
  std::size_t lost_before_ = 0;
  std::size_t lost_after_ = 0;
  bool broke_ = false;
};

// The same text for like groups, whichever axes their files have and in whatever order.
std::string likeness(const Experiment& experiment, const Group& group) {
  const std::vector<std::string> labels = group.labels();
  std::map<std::string, std::string> sorted;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!labels[i].empty()) sorted[experiment.axes[i]] = labels[i];
  }
  return fmt::format("{}", sorted);
}

using Match = std::pair<const Group*, const Group*>;

std::vector<Match> match_groups(const Experiment& before, const Experiment& after) {
  absl::flat_hash_map<std::string, const Group*> earlier;
  for (const Group& group : before.groups) earlier[likeness(before, group)] = &group;
  std::vector<Match> matches;
  for (const Group& group : after.groups) {
    const auto entry = earlier.find(likeness(after, group));
    if (entry != earlier.end()) matches.emplace_back(entry->second, &group);
  }
  return matches;
}

// Ids take in the seed, so they can tell models apart only where that is the same.
void check_same_models(const Experiment& before, const Experiment& after) {
  if (attribute(before.attributes, "seed") != attribute(after.attributes, "seed")) return;
  Lineage lineage;
  for (const Experiment* experiment : {&before, &after}) {
    lineage.add({{"scenario_ids", attribute(experiment->attributes, "scenario_ids")}}, experiment->file);
  }
}

std::vector<Finding> test_sweeps(const Experiment& after, const std::vector<Match>& matches, double margin) {
  const std::size_t method_axis = after.axis("method");
  std::vector<bool> shown = after.varying_axes();
  shown[method_axis] = true;
  std::map<std::string, std::vector<Match>> by_method;
  for (const Match& match : matches) by_method[match.second->labels()[method_axis]].push_back(match);

  std::vector<Finding> findings;
  for (const auto& [method, own] : by_method) {
    Pairs pooled;
    std::vector<Finding> details;
    for (const auto& [earlier, later] : own) {
      absl::flat_hash_map<std::uint32_t, const Measurement*> by_trial;
      for (const Measurement& run : earlier->runs) by_trial[run.trial] = &run;
      const std::uint64_t scenario = hash_text(later->scenario_key(method_axis));
      Pairs pairs;
      for (const Measurement& run : later->runs) {
        const auto entry = by_trial.find(run.trial);
        if (entry == by_trial.end()) continue;
        pairs.add(run.trial, *entry->second, run);
        pooled.add(combine(scenario, run.trial), *entry->second, run);
      }
      const double slack =
          log_of(earlier->seconds().value + cache_seconds) - log_of(earlier->seconds().value);
      if (own.size() > 1) pairs.test(after.describe(*later, shown), false, margin, slack, details);
    }
    pooled.test(method, true, margin, 0, findings);
    std::ranges::move(details, std::back_inserter(findings));
  }
  return findings;
}

std::vector<Finding> test_benchmarks(const std::vector<Match>& matches, double margin) {
  const auto log_times = [](const Group& group) {
    std::vector<double> times = group.values(&Measurement::seconds);
    std::ranges::transform(times, times.begin(), log_of);
    return times;
  };
  std::vector<Finding> findings;
  for (const auto& [earlier, later] : matches) {
    const std::vector<double> before = log_times(*earlier);
    const std::vector<double> after = log_times(*later);
    if (before.empty()) continue;
    const std::string name = later->labels()[0];
    findings.push_back(
        after.empty() ? Finding{name, "lost", true, 1, {.p_above = 0, .least_p = 0}, 0, later->runs.size()}
                      : Finding{name, "time", true, std::min(before.size(), after.size()),
                                unpaired_shift(before, after, margin)});
  }
  return findings;
}

void judge(std::vector<Finding>& findings, double alpha) {
  std::vector<double> above;
  std::vector<double> below;
  for (const Finding& finding : findings) {
    above.push_back(finding.shift.p_above);
    below.push_back(finding.shift.p_below);
  }
  above = holm_adjusted(above);
  below = holm_adjusted(below);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    Finding& finding = findings[i];
    finding.adjusted_p = std::min(above[i], below[i]);
    if (finding.adjusted_p <= alpha) {
      finding.verdict = above[i] <= alpha ? Verdict::worse : Verdict::better;
    } else if (finding.measure != "lost" &&
               finding.shift.least_p * static_cast<double>(findings.size()) > alpha) {
      finding.verdict = Verdict::too_few;
    }
  }
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const {
  return std::ranges::count(findings, verdict, &Finding::verdict);
}

Comparison compare(const Experiment& before, const Experiment& after, const Criteria& criteria) {
  const std::vector<Match> matches = match_groups(before, after);
  const double margin = std::log1p(criteria.least_effect);
  Comparison comparison;
  if (before.is_sweep && after.is_sweep) {
    check_same_models(before, after);
    comparison.findings = test_sweeps(after, matches, margin);
  } else {
    comparison.findings = test_benchmarks(matches, margin);
  }
  if (comparison.findings.empty()) {
    throw InputError(fmt::format("{}: has no finished runs in common with {}", after.file, before.file));
  }
  judge(comparison.findings, criteria.alpha);

  for (const Experiment* experiment : {&before, &after}) {
    if (const std::size_t alone = experiment->groups.size() - matches.size(); alone > 0) {
      comparison.notes.push_back(
          fmt::format("{} cases are only in {}, and were left out.", alone, experiment->file));
    }
  }
  for (const char* key : {"host", "threads", "seed"}) {
    const std::string was = attribute(before.attributes, key);
    const std::string is = attribute(after.attributes, key);
    if (was != is) comparison.notes.push_back(fmt::format("They differ in {}: '{}' and '{}'.", key, was, is));
  }
  if (const std::size_t weak = comparison.count(Verdict::too_few); weak > 0) {
    comparison.notes.push_back(fmt::format("{} of {} tests have too few {} to show any change.", weak,
                                           comparison.findings.size(),
                                           after.is_sweep ? "trials" : "repetitions"));
  }
  return comparison;
}

TextTable tabulate(const Comparison& comparison, bool all) {
  constexpr std::array verdicts{"", "better", "WORSE", "too few"};
  TextTable table{"New over old, with 95% intervals; p is corrected for the number of tests.",
                  {"case", "measure", "n", "ratio", "interval", "p", "verdict"},
                  {},
                  2};
  for (const Finding& finding : comparison.findings) {
    const bool changed = finding.verdict == Verdict::better || finding.verdict == Verdict::worse;
    if (!all && !finding.overall && !changed) continue;
    const Interval& size = finding.shift.size;
    const bool lost = finding.measure == "lost";
    table.rows.push_back(
        {(finding.overall ? "" : "  ") + finding.subject, finding.measure, std::to_string(finding.samples),
         lost ? fmt::format("{}/{}", finding.lost_after, finding.lost_before)
              : fmt::format("{:.3f}", std::exp(size.value)),
         lost ? "" : fmt::format("{:.3f} to {:.3f}", std::exp(size.low), std::exp(size.high)),
         fmt::format("{:.2g}", finding.adjusted_p), verdicts[static_cast<std::size_t>(finding.verdict)]});
  }
  return table;
}

}  // namespace lpf::runner
