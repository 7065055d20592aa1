#include "runner/sweep/graph.hpp"

#include <gmock/gmock.h>

#include <map>

#include "runner/system/threads.hpp"

namespace lpf::runner {
namespace {

using testing::ElementsAre;
using testing::Pair;

class Graph : public testing::Test {
 protected:
  struct Muddled : Filter {
    void advance() override {}
    Estimate estimate(std::span<const Formula> formulas) override {
      return {.probabilities = std::vector(formulas.size(), no_value)};
    }
  };

  Graph() {
    methods_.push_back(
        {"throws", "", false, [](const Episode&, const FilterOptions&) -> std::unique_ptr<Filter> {
           throw std::logic_error("a bug");
         }});
    methods_.push_back({"muddled", "", false,
                        [](const Episode&, const FilterOptions&) { return std::make_unique<Muddled>(); }});
  }

  // 500 trials of three runs, on four threads.
  void run(const std::function<void(const runner::Run&, bool)>& write) {
    const Source config{"c.json", R"({"model": {"family": "safe"}, "steps": 2, "trials": 500,
                                      "methods": ["throws", "exact", "muddled"]})"};
    const Sweep sweep = read_sweep(read_config(config), methods_, families_);
    TrialCursor cursor(sweep.plan);
    const auto next = [&] {
      ++started;
      return cursor.next();
    };
    std::atomic<bool> stop = false;
    with_threads(4, [&] { run_graph(sweep, next, write, stop); });
  }

  std::atomic<int> started = 0;

 private:
  std::vector<Method> methods_ = built_in_methods();
  std::vector<Family> families_ = built_in_families();
};

TEST_F(Graph, AFaultyMethodGivesRowsAndFewTrialsAreEverInFlight) {
  std::map<std::pair<Status, std::string>, int> endings;
  int trials = 0;
  run([&](const runner::Run& run, bool first) {
    ++endings[{run.outcome.status, run.outcome.message}];
    trials += first ? 1 : 0;
    EXPECT_LE(started - trials, 4 * 4 + 1);
  });
  EXPECT_EQ(trials, 500);
  EXPECT_THAT(endings, ElementsAre(Pair(Pair(Status::ok, ""), 500), Pair(Pair(Status::error, "a bug"), 500),
                                   Pair(Pair(Status::error, testing::HasSubstr("did not give")), 500)));
}

TEST_F(Graph, AFailedWriteStopsTheSweep) {
  int writes = 0;
  const auto write = [&](const runner::Run&, bool) {
    if (++writes == 10) throw std::runtime_error("full");
  };
  EXPECT_THROW(run(write), std::runtime_error);
  EXPECT_EQ(writes, 10);
  EXPECT_LT(started, 50);
}

}  // namespace
}  // namespace lpf::runner
