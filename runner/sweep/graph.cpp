#include "runner/sweep/graph.hpp"

#include <tbb/flow_graph.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace lpf::runner {
namespace {

namespace flow = tbb::flow;

constexpr std::size_t trials_per_thread = 4;

struct TrialInFlight : Trial {
  // Only the writer touches these.
  std::size_t arrived = 0;
  std::size_t written = 0;
};

struct RunInFlight : Run {
  TrialInFlight* tally = nullptr;
};

using TrialMessage = std::shared_ptr<TrialInFlight>;
using RunMessage = std::shared_ptr<RunInFlight>;
using FiltersNode = flow::multifunction_node<TrialMessage, std::tuple<RunMessage>>;

}  // namespace

void run_graph(const Sweep& sweep, const std::function<std::optional<PlannedTrial>()>& next_trial,
               const std::function<void(const Run& run, bool first)>& write, std::atomic<bool>& stop) {
  flow::graph graph;

  std::shared_ptr<SharedModel> model;
  std::size_t model_scenario = 0;
  flow::input_node<TrialMessage> source(graph, [&](tbb::flow_control& control) -> TrialMessage {
    std::optional<PlannedTrial> planned = stop ? std::nullopt : next_trial();
    if (!planned) {
      control.stop();
      return {};
    }
    if (!model || model_scenario != planned->scenario) model = std::make_shared<SharedModel>();
    model_scenario = planned->scenario;
    return std::make_shared<TrialInFlight>(Trial{std::move(*planned), model});
  });

  flow::limiter_node<TrialMessage> limiter(graph,
                                           trials_per_thread * tbb::this_task_arena::max_concurrency());

  flow::function_node<TrialMessage, TrialMessage> maker(graph, flow::unlimited,
                                                        [&](const TrialMessage& trial) {
                                                          if (!stop) make_trial(sweep, *trial);
                                                          return trial;
                                                        });

  flow::function_node<TrialMessage, TrialMessage> baseline(graph, flow::unlimited,
                                                           [&](const TrialMessage& trial) {
                                                             compute_baseline(sweep, *trial, stop);
                                                             return trial;
                                                           });

  FiltersNode filters(
      graph, flow::unlimited, [&](const TrialMessage& trial, FiltersNode::output_ports_type& ports) {
        const auto run_one = [&](std::size_t index) {
          const std::size_t setting = trial->planned.settings[index];
          std::get<0>(ports).try_put(std::make_shared<RunInFlight>(
              Run{trial, setting, run_setting(sweep, *trial, setting, stop)}, trial.get()));
        };
        // A task for each run, since one may take a million times as long as its neighbour.
        tbb::parallel_for(std::size_t{0}, trial->planned.settings.size(), run_one, tbb::simple_partitioner());
      });

  flow::function_node<RunMessage, RunMessage> scorer(graph, flow::unlimited, [](const RunMessage& run) {
    if (run->outcome.status == Status::ok) {
      run->scores = score(run->outcome.estimate.probabilities, run->trial->baseline.estimate.probabilities,
                          run->trial->truth, run->trial->fluent_count);
    }
    return run;
  });

  // An exception that left a node would cancel the loops inside running filters halfway.
  std::exception_ptr write_error;
  flow::function_node<RunMessage> writer(graph, flow::serial, [&](const RunMessage& run) {
    try {
      if (!write_error && run->outcome.status != Status::skipped) write(*run, run->tally->written++ == 0);
    } catch (...) {
      write_error = std::current_exception();
      stop = true;
    }
    if (++run->tally->arrived == run->trial->planned.settings.size()) limiter.decrementer().try_put({});
  });

  flow::make_edge(source, limiter);
  flow::make_edge(limiter, maker);
  flow::make_edge(maker, baseline);
  flow::make_edge(baseline, filters);
  flow::make_edge(flow::output_port<0>(filters), scorer);
  flow::make_edge(scorer, writer);
  source.activate();
  graph.wait_for_all();
  if (write_error) std::rethrow_exception(write_error);
}

}  // namespace lpf::runner
