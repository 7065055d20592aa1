#include "filters/methods/exact/sparse_run.hpp"

namespace lpf {

SparseRun::SparseRun(const Pieces& pieces, const Graph& graph, const Schedule& schedule, Joiner& joiner)
    : pieces_(pieces),
      graph_(graph),
      schedule_(schedule),
      joiner_(joiner),
      first_result_(graph.pieces.size()),
      tables_(first_result_ + schedule.joins.size()),
      taped_(schedule.joins.size()) {
  mark_way_down();
}

// The way down passes through the joins that sum out a wanted latent, and through all above them.
void SparseRun::mark_way_down() {
  std::vector<std::size_t> last_join(graph_.latents.size());
  for (std::size_t index = 0; index < taped_.size(); ++index) {
    for (const std::uint32_t input : schedule_.joins[index].inputs) {
      const bool piece = input < first_result_;
      for (const std::uint32_t latent :
           piece ? graph_.scopes[input] : schedule_.joins[input - first_result_].kept)
        last_join[latent] = index;
    }
  }
  for (std::size_t latent = 0; latent < last_join.size(); ++latent) {
    if (!graph_.wanted[latent]) continue;
    taped_[last_join[latent]] = true;
    asked_[last_join[latent]].push_back(graph_.latents[latent]);
  }
  for (std::size_t index = 0; index < taped_.size(); ++index) {
    for (const std::uint32_t input : schedule_.joins[index].inputs) {
      if (input >= first_result_ && taped_[input - first_result_]) taped_[index] = true;
    }
  }
}

// The schedule's estimate, corrected by how far off it was for the inputs.
double SparseRun::expected_rows(const Schedule::Join& join) const {
  double rows = join.product_rows;
  for (const std::uint32_t input : join.inputs) {
    if (input < first_result_) continue;
    const double foreseen = std::max(schedule_.joins[input - first_result_].result_rows, 1.0);
    rows *= std::min(static_cast<double>(tables_[input].size()) / foreseen, 1.0);
  }
  return rows;
}

void SparseRun::go_up(Budget& budget, bool paced) {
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
    if (paced && expected_rows(join) > budget.work) throw OverBudget{};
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

void SparseRun::go_down(Marginals& marginals) {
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
      std::vector<double>& marginal = marginals[latent] = std::vector<double>(pieces_.size(latent));
      for (std::size_t row = 0; row < table.size(); ++row)
        marginal[field.get(table.row(row))] += spread[smallest][row];
    }
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (join.inputs[i] >= first_result_) posteriors[join.inputs[i] - first_result_] = std::move(spread[i]);
      if (join.inputs[i] < first_result_) tables_[join.inputs[i]] = {};
    }
    tables_[first_result_ + index] = {};
    posteriors[index] = {};
  }
}

const Table& SparseRun::table(std::uint32_t item) {
  if (item >= first_result_) return tables_[item];
  const Piece& piece = *graph_.pieces[item];
  if (piece.table == nullptr && tables_[item].size() == 0) tables_[item] = pieces_.make_table(*piece.factor);
  return piece.table != nullptr ? *piece.table : tables_[item];
}

absl::InlinedVector<const Table*, 8> SparseRun::inputs(const Schedule::Join& join) {
  absl::InlinedVector<const Table*, 8> tables;
  for (const std::uint32_t input : join.inputs) tables.push_back(&table(input));
  return tables;
}

}  // namespace lpf
