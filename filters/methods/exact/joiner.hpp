// The one operation of elimination: multiply some tables and sum out latents, without ever storing
// the product. Rows of the largest table stream, a batch at a time, through an index of each other one.
#pragma once

#include <span>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/methods/exact/table.hpp"

namespace lpf {

struct Budget {
  double work = 0;   // rows that may still be handled
  double bytes = 0;  // that may still be taken
};

class Joiner {
 public:
  Joiner(const Latents& latents, const Limits& limits) : latents_(latents), limits_(limits) {}

  Table join(std::span<const Table* const> inputs, const Scope& kept, Budget& budget);

  // The way back: from the posterior of each row of a join's result to that of each row of its inputs.
  std::vector<std::vector<double>> spread(std::span<const Table* const> inputs, const Table& result,
                                          std::span<const double> posterior);

 private:
  struct Batch {
    std::size_t size = 0;
    std::vector<std::uint64_t> rows;
    std::vector<Weight> weights;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> origins;  // in the batch before, and in the table
    std::vector<double> masses;
  };
  struct Stage {
    std::size_t input = 0;
    std::vector<std::uint64_t> shared;  // the bits that are set before this stage
    RowIndex index;                     // of the table's rows under that mask
    std::vector<std::uint32_t> starts;  // by index entry
    std::vector<std::uint64_t> rows;    // sorted by index entry
    std::vector<Weight> weights;
    std::vector<std::uint32_t> numbers;
    Batch batch;
  };

  void arrange(std::span<const Table* const> inputs);
  void index(Stage& stage, const Table& table, std::size_t known);
  void set_result(const Scope& kept);
  template <std::size_t Words, bool Back>
  void run(const Table& first);
  template <std::size_t Words, bool Back>
  void pass_on(std::size_t stage);
  template <std::size_t Words, bool Back>
  void finish(Batch& batch);

  const Latents& latents_;
  const Limits& limits_;
  std::vector<Stage> stages_;
  std::size_t stage_count_ = 0;
  Table joint_;  // only the layout of the product
  Table result_;
  std::vector<std::uint64_t> kept_;
  std::vector<std::uint64_t> key_;
  std::vector<std::uint64_t> moved_;
  std::vector<std::uint32_t> entries_;
  RowIndex result_index_;
  Budget* budget_ = nullptr;
  std::size_t batches_ = 0;
  std::vector<Weight> ratios_;  // going back: posterior over weight, by row of the result
  std::vector<std::vector<double>> posteriors_;
};

}  // namespace lpf
