// `lpf filter`
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "filters/logic/errors.hpp"
#include "filters/model/model.hpp"
#include "filters/model/trace.hpp"
#include "filters/model/trace_stream.hpp"
#include "runner/cli/filter_output.hpp"
#include "runner/cli/model_commands.hpp"
#include "runner/cli/model_options.hpp"
#include "runner/system/threads.hpp"

namespace lpf {
namespace {

constexpr const char* usage = "DOMAIN [PROBLEM] TRACE";

struct Arguments {
  ModelOptions model;
  std::vector<std::string> queries;
  std::optional<std::uint64_t> at;
  std::string method = "auto";
  FilterOptions filter;
  std::uint64_t threads = 0;
  double time_limit = 0;
  Bytes memory_limit{Limits().memory};
  bool json = false;
  bool follow = false;
  bool explain = false;
};

class Inquiry {
 public:
  Inquiry(const Arguments& arguments, const Catalogue& catalogue)
      : arguments_(arguments),
        method_(find_method(catalogue.methods, arguments.method)),
        options_(arguments.filter),
        episode_(arguments.model.load(arguments.model.files.size() - 1)) {
    options_.limits.memory = arguments.memory_limit.count;
    if (arguments.time_limit > 0) {
      const std::chrono::duration<double> allowed(std::min(arguments.time_limit, 1e9));
      options_.limits.deadline =
          start_ + std::chrono::duration_cast<std::chrono::steady_clock::duration>(allowed);
    }
    // A mistyped query should not wait for a long trace.
    for (const std::string& query : arguments.queries) episode_.query_now(query);
    if (arguments.explain) episode_.record_turns();
  }

  void whole_trace() {
    std::vector<Formula> formulas = read_trace();
    const std::size_t fluents = formulas.size() - arguments_.queries.size();
    for (const Episode::Turn& turn : episode_.turns())
      formulas.insert(formulas.end(), turn.happened.begin(), turn.happened.end());
    const Estimate estimate = run_filter(method_, episode_, formulas, options_);
    FilterResult result = describe(estimate);
    result.at = arguments_.at;
    for (std::size_t fluent = 0; fluent < fluents; ++fluent) {
      if (estimate.probabilities[index_of(fluent)] > 0)
        result.marginals.push_back(row(episode_.fluent_name(fluent), estimate, index_of(fluent)));
    }
    // Numbered names come in long runs, which suit a merge and defeat quicksort's pivots.
    std::ranges::stable_sort(result.marginals, {}, &FilterResult::Row::name);
    if (arguments_.explain) result.explanation = explain(estimate, index_of(fluents));
    fmt::print("{}", arguments_.json ? to_json(result) : to_table(result));
  }

  void follow() {
    TraceStream trace(arguments_.model.files.back());
    const std::unique_ptr<Filter> filter = method_.make(episode_, options_);
    std::vector<double> shown;
    while (const auto item = trace.next()) {
      append(trace.name(), *item);
      const std::vector<Formula> formulas = asked(arguments_.queries.empty());
      filter->advance();
      const Estimate estimate = filter->estimate(formulas);
      FilterResult result = describe(estimate);
      result.line = item->place.line;
      shown.resize(formulas.size() - arguments_.queries.size());
      for (std::size_t fluent = 0; fluent < shown.size(); ++fluent) {
        const double now = estimate.probabilities[fluent];
        if (std::abs(now - shown[fluent]) <= 1e-12 * now) continue;
        result.marginals.push_back(row(episode_.fluent_name(fluent), estimate, fluent));
        shown[fluent] = now;
      }
      fmt::print("{}", to_json(result));
      std::fflush(stdout);
    }
  }

 private:
  // A trace states its own likelihoods, which people who have given a sensor its noise do not expect.
  void append(const std::string& file, const Expression& item) {
    episode_.append(file, item);
    if (after_noisy_sensor_ && !warned_ && item.head() == ":observe" && item.items.size() == 2) {
      fmt::print(
          stderr, "{}\n",
          located(file, item.place,
                  "this is taken as certain; for a noisy sensor's reading, write (:observe FORMULA P 1-P)"));
      warned_ = true;
    }
    const Domain& domain = *episode_.model().domain;
    const auto action = domain.action_names.find(item.head());
    after_noisy_sensor_ =
        action && !domain.actions[*action].sensors.empty() && domain.actions[*action].sensors[0].accuracy < 1;
  }

  // The queries come first, then the fluents.
  std::vector<Formula> asked(bool with_fluents) {
    std::vector<Formula> formulas;
    formulas.reserve(arguments_.queries.size() + (with_fluents ? episode_.fluents().size() : 0));
    for (const std::string& query : arguments_.queries) formulas.push_back(episode_.query_now(query));
    if (with_fluents) formulas.insert(formulas.end(), episode_.fluents().begin(), episode_.fluents().end());
    return formulas;
  }

  [[nodiscard]] std::size_t index_of(std::size_t fluent) const { return arguments_.queries.size() + fluent; }

  std::vector<Formula> read_trace() {
    const Source trace = read_source(arguments_.model.files.back());
    ExpressionReader reader(trace.name, trace.text);
    std::optional<std::vector<Formula>> past;
    while (const auto item = next_trace_item(reader, trace.name)) {
      options_.limits.check_time();
      if (!past && arguments_.at == episode_.action_count() && item->head() != ":observe")
        past = episode_.remember(asked(true));
      append(trace.name, *item);
    }
    if (arguments_.at > episode_.action_count()) {
      throw InputError(fmt::format("lpf: --at {} is past the end of {}, which has {} actions", *arguments_.at,
                                   trace.name, episode_.action_count()));
    }
    return past ? *past : asked(true);
  }

  static FilterResult::Row row(std::string name, const Estimate& estimate, std::size_t index) {
    return {std::move(name), estimate.probabilities[index], estimate.exact ? 0 : estimate.errors[index]};
  }

  [[nodiscard]] FilterResult describe(const Estimate& estimate) const {
    FilterResult result{
        .method = method_.name,
        .exact = estimate.exact,
        .steps = episode_.action_count(),
        .log_evidence = estimate.log_evidence,
        .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count()};
    for (std::size_t i = 0; i < arguments_.queries.size(); ++i)
      result.queries.push_back(row(arguments_.queries[i], estimate, i));
    return result;
  }

  [[nodiscard]] std::vector<FilterResult::Turn> explain(const Estimate& estimate, std::size_t first) const {
    std::vector<FilterResult::Turn> turns;
    for (const Episode::Turn& turn : episode_.turns()) {
      FilterResult::Row best{"nothing", 1, 0};
      std::vector<FilterResult::Row> named;
      for (const std::string& name : turn.names) {
        named.push_back(row(name, estimate, first++));
        best.probability -= named.back().probability;
        best.error += named.back().error;
      }
      for (const FilterResult::Row& outcome : named)
        best = outcome.probability > best.probability ? outcome : best;
      turns.push_back({turn.action, turn.item, best});
    }
    return turns;
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Arguments& arguments_;
  Method method_;
  FilterOptions options_;
  Episode episode_;
  bool after_noisy_sensor_ = false;
  bool warned_ = false;
};

int run(const Arguments& arguments, const Catalogue& catalogue) {
  arguments.model.expect_files(2, 3, usage);
  if (arguments.follow && (arguments.at || arguments.explain)) {
    throw InputError("lpf: --at and --explain need the whole trace, so they do not go with --follow");
  }
  if (arguments.filter.resample_below > 1) throw InputError("lpf: --resample-below is a share from 0 to 1");
  runner::with_threads(arguments.threads, [&] {
    Inquiry inquiry(arguments, catalogue);
    arguments.follow ? inquiry.follow() : inquiry.whole_trace();
  });
  return status::done;
}

}  // namespace

Command filter_command(const Catalogue& catalogue) {
  const auto arguments = std::make_shared<Arguments>();
  std::string methods = fmt::format("How to filter (default {})", arguments->method);
  for (const Method& method : catalogue.methods)
    methods += fmt::format("\n{}: {}", method.name, method.summary);
  std::vector<Option> options =
      arguments->model.options(std::string(usage) + "; the trace may be - for standard input");
  options.insert(
      options.end(),
      {{"--query", "A formula to ask about; may be repeated", &arguments->queries},
       {"--at", "Report the state after this many actions, given the whole trace", &arguments->at},
       {"--explain", "Also give each action's most probable outcome", &arguments->explain},
       {"--follow", "After each item, print the queries or else the changed marginals as a line of JSON",
        &arguments->follow},
       {"--json", "Print JSON rather than a table", &arguments->json},
       {"--method", methods, &arguments->method},
       {"--particles", "More take longer and are more accurate", &arguments->filter.particles},
       {"--seed", "The random seed (default 1)", &arguments->filter.seed},
       {"--resample-below", "Resample under this effective share of the particles (default 0.5)",
        &arguments->filter.resample_below},
       {"--threads", "How many cores to use (default all); the numbers stay the same", &arguments->threads},
       {"--time-limit", "Give up after this many seconds", &arguments->time_limit},
       {"--memory-limit", "Give up past this much memory (default 4G)", &arguments->memory_limit}});
  return {"filter", "Say what is probably true after a trace of actions and observations",
          "lpf filter domain.pddl problem.pddl trace.plan --query '(open)'", options,
          [arguments, &catalogue] { return run(*arguments, catalogue); }};
}

}  // namespace lpf
