#include "filters/methods/exact/elimination.hpp"

#include <cmath>

#include "filters/methods/exact/dense_run.hpp"
#include "filters/methods/exact/jobs.hpp"
#include "filters/methods/exact/sparse_run.hpp"

namespace lpf {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

constexpr double first_round = 5e7;

class Solver {
 public:
  Solver(const Latents& latents, const Pieces& pieces, Marginals& marginals, const Limits& limits)
      : pieces_(pieces), marginals_(marginals), limits_(limits), joiner_(latents, limits) {}

  // The weight, unless that takes too much work. The ways to find it take turns, with more work each round.
  std::optional<Weight> solve(Jobs jobs, double work) {
    int memory_failures = 0;
    for (double round = first_round;; round *= 16) {
      // A last round with little more work would only repeat the one before.
      if (4 * round > work) round = work;
      out_of_memory_ = false;
      for (double left = work; !jobs.parts.empty(); jobs.parts.pop_back()) {
        const std::optional<Weight> weight = attempt(jobs.parts.back(), std::min(round, left), left);
        if (!weight) break;
        if (weight->zero() || jobs.parts.size() == 1) return weight;
      }
      double left = work;
      if (const auto weight = attempt(jobs.whole, round, left); weight || round == work) return weight;
      // One more round lets the other orders go as far as memory allows.
      memory_failures += out_of_memory_ ? 1 : 0;
      if (memory_failures == 2 || round > 1e15) {
        if (std::isinf(work)) limits_.check_memory(infinite);
        return std::nullopt;
      }
    }
  }

 private:
  // The cost of tensors is known. That of tables can be far below its estimate, so they get a try first.
  std::optional<Weight> attempt(Job& job, double round, double& left) {
    if (job.dense && job.dense->dense_cost <= left) {
      const double cost = job.dense->dense_cost;
      const bool promising = job.sparse[0]->sparse_cost < cost;
      if (promising || cost > first_round / 16) {
        if (const auto weight = with_tables(job, promising ? 2 * cost : cost / 32, left)) return weight;
      }
      try {
        left -= cost;
        return run_dense(pieces_, job.graph, *std::exchange(job.dense, nullptr), limits_, tensors_,
                         marginals_);
      } catch (const OverBudget& over) {
        out_of_memory_ = out_of_memory_ || over.memory;
      }
    }
    return with_tables(job, round, left);
  }

  // Even a long shot is tried for as long as it keeps pace.
  std::optional<Weight> with_tables(const Job& job, double work, double& left) {
    for (const auto& schedule : job.sparse) {
      const bool long_shot = schedule->sparse_cost > 8 * work;
      const double share = work * (schedule == job.sparse[0] ? 1 : 1.0 / 8) * (long_shot ? 4 : 1);
      Budget budget{share, static_cast<double>(limits_.memory)};
      try {
        SparseRun run(pieces_, job.graph, *schedule, joiner_);
        run.go_up(budget, long_shot);
        Weight total(1);
        for (const std::uint32_t item : schedule->left)
          total *= run.table(item).size() == 0 ? Weight() : run.table(item).weights[0];
        if (!total.zero()) run.go_down(marginals_);
        left -= share - budget.work;
        return total;
      } catch (const OverBudget& over) {
        out_of_memory_ = out_of_memory_ || over.memory;
      }
    }
    return std::nullopt;
  }

  const Pieces& pieces_;
  Marginals& marginals_;
  const Limits& limits_;
  Joiner joiner_;
  KernelTensors tensors_;
  bool out_of_memory_ = false;
};

}  // namespace

double sure_work(double work, std::span<const Factor> factors) {
  return work *
         std::max(1.0, factors.empty() ? 0 : (factors.back().position - factors.front().position) / 1000.0);
}

Solution eliminate(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                   const std::vector<bool>& wanted, double work, const Limits& limits) {
  const Pieces pieces(latents, tables, factors, wanted, work);
  Solution solution{pieces.constant};
  Solver solver(latents, pieces, solution.marginals, limits);
  Parts parts(pieces, latents.count());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (solution.total.zero()) return {Weight()};
    Graph graph = parts.take(part, wanted);
    // A long trace may take longer, as long as each of its steps is cheap.
    double share = work * (1 + static_cast<double>(graph.pieces.size()) / 20000);
    const std::size_t known = solution.unsolved.size();
    solution.unsolved.insert(solution.unsolved.end(), graph.latents.begin(), graph.latents.end());
    Jobs jobs = plan_jobs(std::move(graph), share, limits);
    if (jobs.whole.dense && jobs.whole.dense->dense_cost <= sure_work(work, factors))
      share = std::max(share, jobs.whole.dense->dense_cost);
    if (const auto weight = solver.solve(std::move(jobs), share)) {
      solution.total *= *weight;
      solution.unsolved.resize(known);
    }
  }
  return solution;
}

}  // namespace lpf
