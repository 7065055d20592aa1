// Carries out a schedule on tables.
#pragma once

#include "filters/methods/exact/elimination.hpp"
#include "filters/methods/exact/joiner.hpp"
#include "filters/methods/exact/schedule.hpp"

namespace lpf {

class SparseRun {
 public:
  // All arguments must outlive this.
  SparseRun(const Pieces& pieces, const Graph& graph, const Schedule& schedule, Joiner& joiner);

  // With `paced`, no join may take much more than its share, so a run that will not finish ends early.
  void go_up(Budget& budget, bool paced = false);
  void go_down(Marginals& marginals);

  const Table& table(std::uint32_t item);

 private:
  void mark_way_down();
  [[nodiscard]] double expected_rows(const Schedule::Join& join) const;
  absl::InlinedVector<const Table*, 8> inputs(const Schedule::Join& join);

  const Pieces& pieces_;
  const Graph& graph_;
  const Schedule& schedule_;
  Joiner& joiner_;
  std::size_t first_result_;
  std::vector<Table> tables_;
  std::vector<bool> taped_;
  absl::flat_hash_map<std::size_t, Scope> asked_;  // by join
};

}  // namespace lpf
