#include "filters/methods/exact/elimination.hpp"

#include <cmath>
#include <ranges>

#include "filters/methods/exact/joiner.hpp"
#include "filters/methods/exact/schedule.hpp"

namespace lpf {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

// Carries out one schedule.
class Run {
 public:
  Run(const Pieces& pieces, const Graph& graph, const Schedule& schedule, Joiner& joiner)
      : pieces_(pieces),
        graph_(graph),
        schedule_(schedule),
        joiner_(joiner),
        first_result_(graph.pieces.size()),
        tables_(first_result_ + schedule.joins.size()),
        taped_(schedule.joins.size()),
        last_join_(graph.latents.size()) {}

  // The way down passes through the joins that sum out a wanted latent, and through all above them.
  void want(const std::vector<bool>& wanted) {
    for (std::size_t index = 0; index < taped_.size(); ++index) {
      for (const std::uint32_t input : schedule_.joins[index].inputs) {
        const bool piece = input < first_result_;
        for (const std::uint32_t latent :
             piece ? graph_.scopes[input] : schedule_.joins[input - first_result_].kept)
          last_join_[latent] = index;
      }
    }
    for (std::size_t latent = 0; latent < last_join_.size(); ++latent) {
      if (graph_.latents[latent] >= wanted.size() || !wanted[graph_.latents[latent]]) continue;
      taped_[last_join_[latent]] = true;
      asked_[last_join_[latent]].push_back(graph_.latents[latent]);
    }
    for (std::size_t index = 0; index < taped_.size(); ++index) {
      for (const std::uint32_t input : schedule_.joins[index].inputs) {
        if (input >= first_result_ && taped_[input - first_result_]) taped_[index] = true;
      }
    }
  }

  void go_up(Budget& budget) {
    for (std::size_t index = 0; index < taped_.size(); ++index) {
      const Schedule::Join& join = schedule_.joins[index];
      if (join.inputs.empty()) continue;
      Scope kept;
      for (const std::uint32_t latent : join.kept) kept.push_back(graph_.latents[latent]);
      Table& result = tables_[first_result_ + index] = joiner_.join(inputs(join), kept, budget);
      budget.bytes -= result.bytes();
      for (const std::uint32_t input : join.inputs) {
        if (input >= first_result_ && !taped_[index]) budget.bytes += tables_[input].bytes();
        if (!taped_[index] || tables_[input].size() > (input < first_result_ ? 256 : SIZE_MAX))
          tables_[input] = {};
      }
    }
  }

  void go_down(const Latents& latents, Marginals& marginals) {
    std::vector<std::vector<double>> posteriors(taped_.size(), {1.0});
    for (std::size_t index = taped_.size(); index-- > 0;) {
      if (!taped_[index]) continue;
      const Schedule::Join& join = schedule_.joins[index];
      const auto tables = inputs(join);
      auto spread = joiner_.spread(tables, tables_[first_result_ + index], posteriors[index]);
      for (const Latent latent : asked_[index]) {
        std::size_t smallest = SIZE_MAX;
        for (std::size_t i = 0; i < tables.size(); ++i) {
          if (tables[i]->field(latent) != nullptr &&
              (smallest == SIZE_MAX || tables[i]->size() < tables[smallest]->size()))
            smallest = i;
        }
        const Table& table = *tables[smallest];
        const Field field = *table.field(latent);
        std::vector<double>& marginal = marginals[latent] = std::vector<double>(latents[latent].size);
        for (std::size_t row = 0; row < table.size(); ++row)
          marginal[field.get(table.row(row))] += spread[smallest][row];
      }
      for (std::size_t i = 0; i < tables.size(); ++i) {
        if (join.inputs[i] >= first_result_)
          posteriors[join.inputs[i] - first_result_] = std::move(spread[i]);
        if (join.inputs[i] < first_result_) tables_[join.inputs[i]] = {};
      }
      tables_[first_result_ + index] = {};
      posteriors[index] = {};
    }
  }

  const Table& table(std::uint32_t item) {
    if (item >= first_result_) return tables_[item];
    const Piece& piece = *graph_.pieces[item];
    if (piece.table == nullptr && tables_[item].size() == 0)
      tables_[item] = pieces_.make_table(*piece.factor);
    return piece.table != nullptr ? *piece.table : tables_[item];
  }

 private:
  absl::InlinedVector<const Table*, 8> inputs(const Schedule::Join& join) {
    absl::InlinedVector<const Table*, 8> tables;
    for (const std::uint32_t input : join.inputs) tables.push_back(&table(input));
    return tables;
  }

  const Pieces& pieces_;
  const Graph& graph_;
  const Schedule& schedule_;
  Joiner& joiner_;
  std::size_t first_result_;
  std::vector<Table> tables_;
  std::vector<bool> taped_;
  std::vector<std::size_t> last_join_;             // by latent
  absl::flat_hash_map<std::size_t, Scope> asked_;  // by join
};

// Cheapest first. Searching for a better order stops once it would cost more than it could save.
std::vector<Schedule> candidate_schedules(const Graph& graph, double work) {
  // Estimates ignore that rows merge, so one far over the budget may still fit it.
  const double hopeless = std::isfinite(work) ? work * 1e4 : 1e150;
  std::vector<Schedule> schedules{make_schedule(graph, time_order(graph), infinite, hopeless)};
  for (const Greed greed : {Greed::least_size, Greed::least_fill}) {
    const double best = std::ranges::min(schedules | std::views::transform(&Schedule::cost));
    if (best < 600 * static_cast<double>(graph.pieces.size())) break;
    if (const auto order = greedy_order(graph, greed, std::min(best, work) / 2)) {
      schedules.push_back(make_schedule(graph, *order, infinite, hopeless));
    }
  }
  std::erase_if(schedules, [](const Schedule& schedule) { return std::isinf(schedule.cost); });
  std::ranges::stable_sort(schedules, {}, &Schedule::cost);
  return schedules;
}

class Solver {
 public:
  Solver(const Latents& latents, const Pieces& pieces, const std::vector<bool>& wanted, const Limits& limits)
      : latents_(latents), pieces_(pieces), wanted_(wanted), limits_(limits), joiner_(latents, limits) {}

  // Estimates can be far out, so the schedules take turns, with more work each round.
  bool solve(const Graph& graph, double work, Solution& solution) {
    std::vector<Schedule> schedules = candidate_schedules(graph, work);
    const double allowed = work;
    const double cheapest = schedules.empty() ? 0 : schedules[0].cost;
    for (double round = std::min(std::max(4 * cheapest, 1e5), 2e8); !schedules.empty(); round *= 8) {
      for (std::size_t i = 0; i < schedules.size(); ++i) {
        double share = std::min(i == 0 ? round : round / 8, work);
        // Within a budget, a long shot gets one short try.
        if (schedules[i].cost > 4 * allowed) share = std::min(share, allowed / 32);
        try {
          attempt(graph, schedules[i], share, solution);
          return true;
        } catch (const OverBudget& over) {
          work -= share;
          if (over.memory || schedules[i].cost > 4 * allowed)
            schedules.erase(schedules.begin() + static_cast<std::ptrdiff_t>(i--));
        }
        if (work < 1) return false;
      }
    }
    if (std::isinf(work)) limits_.check_memory(infinite);
    return false;
  }

 private:
  void attempt(const Graph& graph, const Schedule& schedule, double work, Solution& solution) {
    Run run(pieces_, graph, schedule, joiner_);
    run.want(wanted_);
    Budget budget{work, static_cast<double>(limits_.memory)};
    run.go_up(budget);
    for (const std::uint32_t item : schedule.left) {
      solution.total *= run.table(item).size() == 0 ? Weight() : run.table(item).weights[0];
    }
    if (!solution.total.zero()) run.go_down(latents_, solution.marginals);
  }

  const Latents& latents_;
  const Pieces& pieces_;
  const std::vector<bool>& wanted_;
  const Limits& limits_;
  Joiner joiner_;
};

}  // namespace

Solution eliminate(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                   const std::vector<bool>& wanted, double work, const Limits& limits) {
  const Pieces pieces(latents, tables, factors, wanted);
  Solver solver(latents, pieces, wanted, limits);
  Solution solution{pieces.constant};
  for (const Graph& graph : connected_graphs(pieces, latents.count())) {
    if (solution.total.zero()) return {Weight()};
    // A long trace may take longer, as long as each of its steps is cheap.
    if (solver.solve(graph, work * (1 + static_cast<double>(graph.pieces.size()) / 20000), solution))
      continue;
    solution.unsolved.insert(solution.unsolved.end(), graph.latents.begin(), graph.latents.end());
  }
  return solution;
}

std::vector<Table> condense(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                            double max_rows, const Limits& limits) {
  std::vector<bool> living = latents.living();
  const Pieces pieces(latents, tables, factors, living);
  living.resize(latents.count());
  Joiner joiner(latents, limits);
  Weight constant = pieces.constant;
  std::vector<Table> condensed;
  for (const Graph& graph : connected_graphs(pieces, latents.count())) {
    Order order = time_order(graph);
    std::erase_if(order, [&](std::uint32_t latent) { return living[graph.latents[latent]]; });
    const Schedule schedule = make_schedule(graph, order, max_rows, infinite);
    Run run(pieces, graph, schedule, joiner);
    Budget budget{infinite, static_cast<double>(limits.memory)};
    try {
      run.go_up(budget);
    } catch (const OverBudget&) {
      limits.check_memory(infinite);
    }
    for (const std::uint32_t item : schedule.left) {
      const Table& table = run.table(item);
      if (table.scope.empty()) constant *= table.size() == 0 ? Weight() : table.weights[0];
      if (!table.scope.empty()) condensed.push_back(table);
    }
  }
  if (Table& scalar = condensed.emplace_back(); !constant.zero()) scalar.add({}, constant);
  return condensed;
}

}  // namespace lpf
