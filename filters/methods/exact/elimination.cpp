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

  // With `paced`, no join may take much more than its share, so a run that will not finish ends early.
  void go_up(Budget& budget, bool paced = false) {
    const double most = budget.work * std::clamp(6 / static_cast<double>(taped_.size() + 1), 0.005, 0.02);
    for (std::size_t index = 0; index < taped_.size(); ++index) {
      const Schedule::Join& join = schedule_.joins[index];
      if (join.inputs.empty()) continue;
      for (const std::uint32_t input : join.inputs) {
        const double rows =
            input < first_result_ && graph_.pieces[input]->table == nullptr ? graph_.pieces[input]->rows : 0;
        if (rows > budget.work || 50 * rows > budget.bytes) throw OverBudget{50 * rows > budget.bytes};
      }
      const double held_back = paced ? std::max(budget.work - most, 0.0) : 0;
      budget.work -= held_back;
      Scope kept;
      for (const std::uint32_t latent : join.kept) kept.push_back(graph_.latents[latent]);
      Table& result = tables_[first_result_ + index] = joiner_.join(inputs(join), kept, budget);
      budget.work += held_back;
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
  std::vector<Schedule> schedules{make_schedule(graph, time_order(graph), infinite, work / 8)};
  for (const Greed greed : {Greed::least_size, Greed::least_fill}) {
    const double best = std::ranges::min(schedules | std::views::transform(&Schedule::cost));
    if (best < 600 * static_cast<double>(graph.pieces.size())) break;
    if (const auto order = greedy_order(graph, greed, std::min(best / 16, work / 32))) {
      schedules.push_back(make_schedule(graph, *order, infinite, work / 8));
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

  // Estimates can be far out either way, so even a long shot is tried for as long as it keeps pace.
  bool solve(const Graph& graph, double work, Solution& solution) {
    double portion = 1;
    for (const Schedule& schedule : candidate_schedules(graph, work)) {
      const bool long_shot = schedule.cost > 8 * work;
      const double share = work * portion * (long_shot ? 4 : 1);
      Budget budget{share, static_cast<double>(limits_.memory)};
      try {
        attempt(graph, schedule, budget, long_shot, solution);
        spent_ += share - budget.work;
        return true;
      } catch (const OverBudget& over) {
        solution.out_of_memory = solution.out_of_memory || over.memory;
        portion = 1.0 / 8;
      }
    }
    return false;
  }

  [[nodiscard]] double spent() const { return spent_; }

 private:
  void attempt(const Graph& graph, const Schedule& schedule, Budget& budget, bool paced, Solution& solution) {
    Run run(pieces_, graph, schedule, joiner_);
    run.want(wanted_);
    run.go_up(budget, paced);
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
  double spent_ = 0;
};

// Everything that is wanted in one elimination.
Solution eliminate_together(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                            const std::vector<bool>& wanted, double& work, const Limits& limits) {
  const Pieces pieces(latents, tables, factors, wanted, work);
  Solver solver(latents, pieces, wanted, limits);
  Solution solution{pieces.constant};
  const double allowed = work;
  for (const Graph& graph : connected_graphs(pieces, latents.count())) {
    if (solution.total.zero()) return {Weight()};
    // A long trace may take longer, as long as each of its steps is cheap.
    const double share = allowed * (1 + static_cast<double>(graph.pieces.size()) / 20000);
    if (solver.solve(graph, share, solution)) continue;
    solution.unsolved.insert(solution.unsolved.end(), graph.latents.begin(), graph.latents.end());
  }
  work -= solver.spent() + 200 * static_cast<double>(factors.size());
  return solution;
}

// A latent that no evidence descends from matters only to its own marginal. Where such latents tangle
// each other, many small eliminations beat one large one.
bool eliminate_apart(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                     const std::vector<bool>& wanted, double work, const Limits& limits, Solution& solution) {
  std::vector<bool> shared(latents.count());
  relevant_factors(factors, shared);
  for (const Table& table : tables) {
    for (const Latent latent : table.scope) shared[latent] = true;
  }
  std::vector<bool> first = wanted;
  std::vector<Latent> loose;
  for (const Latent latent : solution.unsolved) {
    if (latent >= wanted.size() || !wanted[latent] || shared[latent]) continue;
    first[latent] = false;
    loose.push_back(latent);
  }
  if (loose.empty() || 200 * static_cast<double>(loose.size() * factors.size()) > work) return false;
  // No later elimination is cheaper than the first, so that may take only its share.
  double share = work / static_cast<double>(loose.size() + 1);
  Solution found = eliminate_together(latents, tables, factors, first, share, limits);
  for (std::size_t i = 0; i < loose.size() && found.unsolved.empty() && !found.total.zero(); ++i) {
    std::vector<bool> one(wanted.size());
    one[loose[i]] = true;
    Solution next = eliminate_together(latents, tables, factors, one, work, limits);
    if (!next.unsolved.empty() || work < 0) return false;
    found.marginals.merge(next.marginals);
  }
  if (!found.unsolved.empty()) return false;
  solution = std::move(found);
  return true;
}

}  // namespace

// The two ways take turns, with more work each round.
Solution eliminate(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                   const std::vector<bool>& wanted, double work, const Limits& limits) {
  int memory_failures = 0;
  for (double round = std::min(work, 5e7);; round = std::min(work, round * 16)) {
    double left = round;
    Solution solution = eliminate_together(latents, tables, factors, wanted, left, limits);
    if (solution.unsolved.empty() ||
        eliminate_apart(latents, tables, factors, wanted, std::min(work, 4 * round), limits, solution))
      return solution;
    if (round == work) return solution;
    // One more round lets the other orders go as far as memory allows.
    memory_failures += solution.out_of_memory ? 1 : 0;
    if (memory_failures == 2 || round > 1e15) limits.check_memory(infinite);
  }
}

std::vector<Table> condense(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
                            double max_rows, const Limits& limits) {
  std::vector<bool> living = latents.living();
  const Pieces pieces(latents, tables, factors, living, infinite);
  living.resize(latents.count());
  Joiner joiner(latents, limits);
  Weight constant = pieces.constant;
  std::vector<Table> condensed;
  for (const Graph& graph : connected_graphs(pieces, latents.count())) {
    Order order = time_order(graph);
    std::erase_if(order, [&](std::uint32_t latent) { return living[graph.latents[latent]]; });
    // Where very many latents live, there could be as many tables of the largest size.
    const double crowding = std::max(1.0, static_cast<double>(graph.latents.size() - order.size()) / 64);
    const Schedule schedule = make_schedule(graph, order, std::max(max_rows / crowding, 64.0), infinite);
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
