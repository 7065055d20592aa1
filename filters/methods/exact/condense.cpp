#include "filters/methods/exact/condense.hpp"

#include "filters/methods/exact/dense_run.hpp"
#include "filters/methods/exact/sparse_run.hpp"

namespace lpf {
namespace {

class Condenser {
 public:
  Condenser(const Latents& latents, const Pieces& pieces, double work, const Limits& limits)
      : latents_(latents), pieces_(pieces), work_(work), limits_(limits), joiner_(latents, limits) {}

  std::optional<std::vector<Table>> tables_left(const Graph& graph, const Schedule& schedule) {
    const double largest = schedule.largest_tensor;
    const double dense_cost = schedule.dense_cost + largest * static_cast<double>(schedule.left.size());
    if (schedule.tensors_fit(limits_.memory) && dense_cost < std::min(schedule.sparse_cost, work_)) {
      if (auto left = condense_dense(latents_, pieces_, graph, schedule, limits_, tensors_)) return left;
    }
    if (schedule.sparse_cost > work_) return std::nullopt;
    SparseRun run(pieces_, graph, schedule, joiner_);
    Budget budget{work_, static_cast<double>(limits_.memory)};
    try {
      run.go_up(budget);
    } catch (const OverBudget&) {
      return std::nullopt;
    }
    std::vector<Table> left;
    left.reserve(schedule.left.size());
    for (const std::uint32_t item : schedule.left) left.push_back(run.table(item));
    return left;
  }

 private:
  const Latents& latents_;
  const Pieces& pieces_;
  double work_;
  const Limits& limits_;
  Joiner joiner_;
  KernelTensors tensors_;
};

}  // namespace

std::optional<std::vector<Table>> condense(Latents& latents, std::span<const Table> tables,
                                           std::span<const Factor> factors, double max_rows, double work,
                                           const Limits& limits) {
  std::vector<bool> living = latents.living();
  const Pieces pieces(latents, tables, factors, living, work);
  living.resize(latents.count());
  Condenser condenser(latents, pieces, work, limits);
  Weight constant = pieces.constant;
  std::vector<Table> condensed;
  Parts parts(pieces, latents.count());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const Graph graph = parts.take(part, {});
    Order order = time_order(graph);
    std::erase_if(order, [&](std::uint32_t latent) { return living[graph.latents[latent]]; });
    // Where very many latents live, there could be as many tables of the largest size.
    const double crowding = std::max(1.0, static_cast<double>(graph.latents.size() - order.size()) / 64);
    auto left = condenser.tables_left(
        graph, make_schedule(graph, order, std::max(max_rows / crowding, 64.0), unlimited_work));
    if (!left) return std::nullopt;
    for (Table& table : *left) {
      if (table.scope.empty()) constant *= table.size() == 0 ? Weight() : table.weights[0];
      if (!table.scope.empty()) condensed.push_back(std::move(table));
    }
  }
  if (Table& scalar = condensed.emplace_back(); !constant.zero()) scalar.add({}, constant);
  return condensed;
}

}  // namespace lpf
