#include "filters/methods/exact/schedule.hpp"

#include <cmath>

namespace lpf {
namespace {

constexpr double entries_per_row = 10;  // of a tensor, that take as long as a row of a table
constexpr std::size_t max_inputs = 12;
constexpr std::size_t max_scanned = 32;  // holders of a latent that are searched for subsumed tables

class Scheduler {
 public:
  Scheduler(const Graph& graph, const Order& order)
      : graph_(graph),
        holders_(graph.latents.size()),
        counts_(holders_.size()),
        marks_(holders_.size()),
        goes_(holders_.size()) {
    for (const std::uint32_t latent : order) goes_[latent] = true;
    for (std::size_t piece = 0; piece < graph.pieces.size(); ++piece)
      add_item(graph.scopes[piece], graph.pieces[piece]->rows);
  }

  Schedule run(const Order& order, double max_rows, double effort) {
    for (const std::uint32_t latent : order) {
      if (counts_[latent] == 0) continue;
      tidy(latent);
      std::vector<std::uint32_t> bucket(holders_[latent].begin(), holders_[latent].end());
      if (std::isfinite(max_rows) && product_rows(bucket) > max_rows) continue;
      // Small tables first, so that a long bucket is multiplied up cheaply.
      if (bucket.size() > max_inputs)
        std::ranges::stable_sort(bucket, std::greater(),
                                 [&](auto item) { return items_[item].scope.size(); });
      while (bucket.size() > max_inputs) {
        const std::vector<std::uint32_t> part(bucket.end() - max_inputs, bucket.end());
        bucket.resize(bucket.size() - max_inputs);
        bucket.push_back(add_join(part, false));
      }
      add_join(bucket, true);
      if (steps_ > effort) return {.sparse_cost = INFINITY, .dense_cost = INFINITY};
    }
    join_subsumed();
    for (std::uint32_t item = 0; item < items_.size(); ++item) {
      if (!items_[item].used) schedule_.left.push_back(item);
    }
    return std::move(schedule_);
  }

 private:
  struct Item {
    Scope scope;
    double rows;
    double entries;          // as a tensor
    bool revisited = false;  // by the way down
    bool used = false;
  };

  void add_item(Scope scope, double rows) {
    for (const std::uint32_t latent : scope) {
      holders_[latent].push_back(items_.size());
      ++counts_[latent];
    }
    const double size = entries(scope);
    schedule_.largest_tensor = std::max(schedule_.largest_tensor, size);
    items_.push_back({std::move(scope), rows, size});
  }

  [[nodiscard]] double entries(const Scope& scope) const {
    double product = 1;
    for (const std::uint32_t latent : scope) product = std::min(product * graph_.sizes[latent], 1e200);
    return product;
  }

  // Zeros in the pieces are skipped, but those in earlier results are not.
  void add_dense_cost(const Schedule::Join& join, bool revisited) {
    double products = entries(joint_);
    double passed = entries(join.kept);
    for (const std::uint32_t item : join.inputs) {
      const bool piece = item < graph_.pieces.size();
      passed += items_[item].entries;
      if (piece) schedule_.dense_cost += items_[item].entries;
      if (piece) products *= std::clamp(items_[item].rows / items_[item].entries, 0.125, 1.0);
    }
    const double cost =
        40 * static_cast<double>(join.inputs.size()) + (passed + products / 6) / entries_per_row;
    schedule_.dense_cost += revisited ? 3 * cost : cost;
  }

  void tidy(std::uint32_t latent) {
    auto& holders = holders_[latent];
    holders.erase(
        std::ranges::remove_if(holders, [&](std::uint32_t item) { return items_[item].used; }).begin(),
        holders.end());
  }

  [[nodiscard]] bool is_marked(std::uint32_t latent) const { return marks_[latent] == mark_; }

  // As if the tables' gaps were independent. Marks the latents of the product and lists them in joint_.
  double product_rows(std::span<const std::uint32_t> inputs) {
    ++mark_;
    joint_.clear();
    double rows = 1;
    double largest = 1;
    for (const std::uint32_t item : inputs) {
      double growth = items_[item].rows;
      for (const std::uint32_t latent : items_[item].scope) {
        if (is_marked(latent)) growth /= graph_.options[latent];
        if (std::exchange(marks_[latent], mark_) != mark_) joint_.push_back(latent);
      }
      rows = std::min(rows * growth, 1e200);
      // Results are sparse in the same places, so joining them thins less than chance would.
      if (item >= graph_.pieces.size()) largest = std::max(largest, items_[item].rows / 2);
    }
    return std::max(rows, largest);
  }

  std::uint32_t add_join(std::span<const std::uint32_t> inputs, bool subsume) {
    Schedule::Join join{.inputs = {inputs.begin(), inputs.end()}};
    product_rows(inputs);
    for (const std::uint32_t item : inputs) items_[item].used = true;
    for (const std::uint32_t latent : subsume ? joint_ : Scope()) {
      if (counts_[latent] > max_scanned) continue;
      tidy(latent);
      for (const std::uint32_t item : holders_[latent]) {
        if (join.inputs.size() == 2 * max_inputs ||
            !std::ranges::all_of(items_[item].scope, [&](auto other) { return is_marked(other); }))
          continue;
        items_[item].used = true;
        join.inputs.push_back(item);
      }
    }
    const double rows = product_rows(join.inputs);
    for (const std::uint32_t item : join.inputs) {
      for (const std::uint32_t latent : items_[item].scope) --counts_[latent];
      schedule_.sparse_cost += 40 + items_[item].rows;
    }
    steps_ += static_cast<double>(joint_.size());
    double settings = 1;
    bool revisited = std::ranges::any_of(join.inputs, [&](auto item) { return items_[item].revisited; });
    for (const std::uint32_t latent : joint_) {
      const bool summed = counts_[latent] == 0 && goes_[latent];
      revisited = revisited || (summed && graph_.wanted[latent]);
      if (summed) continue;
      join.kept.push_back(latent);
      settings = std::min(settings * graph_.options[latent], 1e200);
    }
    schedule_.sparse_cost +=
        (revisited ? 4 : 2) * rows + static_cast<double>(joint_.size() * joint_.size()) / 4;
    add_dense_cost(join, revisited);
    fuse(join);
    join.product_rows = rows;
    join.result_rows = std::min(rows, settings);
    add_item(join.kept, join.result_rows);
    items_.back().revisited = revisited;
    schedule_.joins.push_back(std::move(join));
    return items_.size() - 1;
  }

  // Tables that stay are multiplied into any that covers them, or a stream of readings would pile up.
  void join_subsumed() {
    for (std::uint32_t item = 0; item < items_.size(); ++item) {
      if (items_[item].used || items_[item].scope.empty()) continue;
      const Scope scope = items_[item].scope;
      auto& holders =
          holders_[*std::ranges::min_element(scope, {}, [&](auto latent) { return counts_[latent]; })];
      auto* const cover = std::ranges::find_if(holders, [&](std::uint32_t other) {
        const auto covered = [&](std::uint32_t latent) {
          return std::ranges::contains(items_[other].scope, latent);
        };
        return other != item && !items_[other].used && std::ranges::all_of(scope, covered);
      });
      if (cover != holders.end()) add_join(std::array{*cover, item}, true);
    }
  }

  // A join that only computes functions of an earlier result adds no rows to it. Done in the same
  // pass, it spares that result being merged and stored.
  void fuse(Schedule::Join& join) {
    const std::size_t pieces = graph_.pieces.size();
    const auto is_result = [&](std::uint32_t item) { return item >= pieces; };
    if (std::ranges::count_if(join.inputs, is_result) != 1) return;
    auto* const result = std::ranges::find_if(join.inputs, is_result);
    Schedule::Join& earlier = schedule_.joins[*result - pieces];
    if (items_[*result].rows < 64 || earlier.inputs.size() + join.inputs.size() > max_inputs) return;
    ++mark_;
    for (const std::uint32_t latent : earlier.kept) marks_[latent] = mark_;
    for (const std::uint32_t item : join.inputs) {
      for (const std::uint32_t latent : items_[item].scope) {
        if (!is_marked(latent) && graph_.latents[latent] != graph_.pieces[item]->function) return;
      }
      for (const std::uint32_t latent : items_[item].scope) marks_[latent] = mark_;
    }
    join.inputs.erase(result);
    join.inputs.insert(join.inputs.begin(), earlier.inputs.begin(), earlier.inputs.end());
    earlier.inputs.clear();
  }

  const Graph& graph_;
  std::vector<Item> items_;
  std::vector<absl::InlinedVector<std::uint32_t, 6>> holders_;  // by latent; may list used items
  std::vector<std::size_t> counts_;                             // of its unused holders
  std::vector<std::size_t> marks_;
  std::size_t mark_ = 0;
  std::vector<bool> goes_;
  Scope joint_;
  double steps_ = 0;
  Schedule schedule_;
};

}  // namespace

Schedule make_schedule(const Graph& graph, const Order& order, double max_rows, double effort) {
  return Scheduler(graph, order).run(order, max_rows, effort);
}

}  // namespace lpf
