#include "filters/methods/exact/contraction.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <cmath>
#include <numeric>

#include "filters/methods/exact/sums.hpp"

namespace lpf {
namespace {

constexpr int max_exponent = 1000;
constexpr std::size_t short_row = 8;
constexpr std::size_t task_products = 1 << 19;

// Positions in the result and the factors. The last is 0 just for the first terms of a sum.
enum Operand { result, large, small, terms };
using Offsets = std::array<std::size_t, 4>;

// One axis of the product.
struct Loop {
  enum Role { row, term, large_rows, small_rows, outer };
  Tensor::Axis axis;
  Offsets strides{};
  bool kept = false;
  Role role = outer;

  [[nodiscard]] bool only_in(Operand factor) const { return strides[factor == large ? small : large] == 0; }
};

// A factor's rows for some settings of the other axes.
struct Rows {
  std::vector<const double*> starts;
  std::vector<double> copies;

  void gather(const double* values, std::span<const std::size_t> row, bool adjacent,
              std::span<const std::size_t> terms, std::span<const std::size_t> groups) {
    starts.clear();
    if (!adjacent)
      copies.resize(std::max(copies.size(), groups.size() * terms.size() * row.size() + row_padding));
    double* copy = copies.data();
    for (const std::size_t group : groups) {
      for (const std::size_t term : terms) {
        const double* const from = values + group + term;
        starts.push_back(adjacent ? from : copy);
        for (const std::size_t offset : adjacent ? row.first(0) : row) *copy++ = from[offset];
      }
    }
  }
};

struct Scratch {
  Rows large;
  Rows small;
  std::vector<RowTerm<double>> scaled;
  std::vector<RowTerm<const double*>> paired;
};

template <typename Visit>
void for_settings(std::span<const Loop> loops, Offsets at, const Visit& visit) {
  if (loops.empty()) return visit(at);
  for (std::uint32_t value = 0; value < loops.back().axis.size; ++value) {
    for_settings(loops.first(loops.size() - 1), at, visit);
    for (std::size_t operand = 0; operand < at.size(); ++operand)
      at[operand] += loops.back().strides[operand];
  }
}

}  // namespace

class Contractor::Plan {
 public:
  // Returns how many settings are summed out, and how many are kept.
  std::array<double, 2> list_loops(const Tensor& many, const Tensor& few,
                                   absl::FunctionRef<bool(Latent)> kept) {
    loops_.clear();
    std::array<double, 2> settings{1, 1};
    for (const Operand factor : {large, small}) {
      std::size_t stride = 1;
      for (const Tensor::Axis& axis : (factor == large ? many : few).axes) {
        auto loop =
            std::ranges::find_if(loops_, [&](const Loop& other) { return other.axis.latent == axis.latent; });
        if (loop == loops_.end()) {
          loop = loops_.insert(loop, {.axis = axis, .kept = kept(axis.latent)});
          loop->strides[terms] = loop->kept ? 0 : 1;
          settings[loop->kept ? 1 : 0] *= axis.size;
        }
        loop->strides[factor] = std::exchange(stride, stride * axis.size);
      }
    }
    return settings;
  }

  // Rows would be too short with so little kept. Returns the axes that really are.
  Scope keep_more() {
    Scope kept;
    std::size_t added = 1;
    for (Loop& loop : loops_) {
      if (loop.kept) kept.push_back(loop.axis.latent);
      if (loop.kept || added >= 8 * short_row) continue;
      loop.kept = true;
      loop.strides[terms] = 0;
      added *= loop.axis.size;
    }
    return kept;
  }

  Tensor run(const Tensor& many, const Tensor& few, const Limits& limits) {
    assign_roles();
    Tensor made(lay_out_result());
    std::size_t products = 1;
    for (const Loop& loop : loops_) products *= loop.axis.size;
    tabulate();
    values_ = {made.values.get(), {many.values.get(), few.values.get()}};
    // Tasks differ in axes that are kept, so no two add to the same entry.
    std::span<const Loop> inner = loops_;
    for (; !inner.empty() && inner.back().kept && products > task_products;
         inner = inner.first(inner.size() - 1))
      products /= inner.back().axis.size;
    const auto run_task = [&](const Offsets& start, Scratch& scratch) {
      for_settings(inner, start,
                   [&](const Offsets& at) { paired_ ? add_paired(at, scratch) : add_scaled(at, scratch); });
    };
    if (inner.size() == loops_.size()) {
      run_task({}, scratch_);
      return made;
    }
    std::vector<Offsets> tasks;
    for_settings(std::span(loops_).subspan(inner.size()), {},
                 [&](const Offsets& at) { tasks.push_back(at); });
    tbb::parallel_for(tbb::blocked_range(tasks.begin(), tasks.end()), [&](const auto& some) {
      Scratch scratch;
      for (const Offsets& start : some) {
        limits.check_time();
        run_task(start, scratch);
      }
    });
    return made;
  }

 private:
  // Gives the role to the fastest axes that fit, until they have `enough` settings.
  template <typename Fits>
  std::size_t assign(Loop::Role role, std::size_t enough, const Fits& fits) {
    std::size_t settings = 1;
    for (Loop& loop : loops_) {
      if (settings >= enough || loop.role != Loop::outer || !fits(loop)) continue;
      loop.role = role;
      settings *= loop.axis.size;
    }
    return settings;
  }

  // Rows are best along axes that only the large factor has. The small one is then a single number for
  // a whole row, and its zeros cost nothing. Axes whose entries lie far apart must be worth their misses.
  void assign_roles() {
    const bool reused =
        assign(Loop::small_rows, 64, [](const Loop& loop) { return loop.kept && loop.only_in(small); }) > 3;
    const auto is_own = [&](const Loop& loop) {
      return loop.kept && loop.only_in(large) && (reused || loop.strides[large] < 4096);
    };
    std::array<std::size_t, 2> settings{1, 1};  // shared and own
    for (const Loop& loop : loops_) {
      if (loop.kept && loop.role == Loop::outer && (is_own(loop) || !loop.only_in(large)))
        settings[is_own(loop) ? 1 : 0] *= loop.axis.size;
    }
    paired_ = settings[1] < short_row && settings[0] > settings[1];
    if (paired_) {
      assign(Loop::row, 64,
             [](const Loop& loop) { return loop.kept && !loop.only_in(large) && !loop.only_in(small); });
      assign(Loop::large_rows, short_row, is_own);
    } else {
      assign(Loop::row, 128, is_own);
    }
    assign(Loop::term, paired_ ? 8 : 24, [](const Loop& loop) { return !loop.kept; });
  }

  // Axes that were just used become the slowest, so those that are used often stay out of the rows.
  Tensor::Axes lay_out_result() {
    Tensor::Axes axes;
    std::size_t stride = 1;
    for (const int pass : {0, 1, 2}) {
      for (Loop& loop : loops_) {
        if (!loop.kept || pass != (loop.role == Loop::row ? 0 : loop.only_in(large) ? 1 : 2)) continue;
        loop.strides[result] = std::exchange(stride, stride * loop.axis.size);
        axes.push_back(loop.axis);
      }
    }
    return axes;
  }

  // Leaves only the outer loops. Those that stay near in memory or sum come first, and so run innermost.
  void tabulate() {
    for (auto& by_operand : offsets_) {
      for (std::vector<std::size_t>& offsets : by_operand) offsets.assign(1, 0);
    }
    adjacent_ = {true, true, true};
    for (const Loop& loop : loops_) {
      for (std::size_t operand = 0; loop.role != Loop::outer && operand < terms; ++operand) {
        std::vector<std::size_t>& offsets = offsets_[loop.role][operand];
        const std::size_t size = offsets.size();
        if (loop.role == Loop::row && loop.strides[operand] != size) adjacent_[operand] = false;
        if (loop.role == Loop::row && (operand == result || (operand == small && !paired_))) continue;
        offsets.resize(size * loop.axis.size);
        for (std::size_t i = size; i < offsets.size(); ++i)
          offsets[i] = offsets[i - size] + loop.strides[operand];
      }
    }
    std::erase_if(loops_, [](const Loop& loop) { return loop.role != Loop::outer; });
    for (auto loop = loops_.begin(), near = loop; loop != loops_.end(); ++loop) {
      if (!loop->kept || loop->strides[large] < short_row) near = std::rotate(near, loop, loop + 1);
    }
  }

  void gather(Rows& rows, Operand factor, const Offsets& at, Loop::Role groups) const {
    rows.gather(values_.factors[factor - large] + at[factor], offsets_[Loop::row][factor], adjacent_[factor],
                offsets_[Loop::term][factor], offsets_[groups][factor]);
  }

  [[nodiscard]] std::span<double> result_row(std::size_t at) const {
    return {values_.result + at, offsets_[Loop::row][large].size()};
  }

  void add_scaled(const Offsets& at, Scratch& scratch) const {
    gather(scratch.large, large, at, Loop::large_rows);
    const std::vector<std::size_t>& term_offsets = offsets_[Loop::term][small];
    scratch.scaled.resize(std::max(scratch.scaled.size(), term_offsets.size()));
    const auto& groups = offsets_[Loop::small_rows];
    for (std::size_t group = 0; group < groups[small].size(); ++group) {
      const double* const factors = values_.factors[1] + at[small] + groups[small][group];
      std::size_t count = 0;
      for (std::size_t term = 0; term < term_offsets.size(); ++term) {
        scratch.scaled[count] = {scratch.large.starts[term], factors[term_offsets[term]]};
        count += factors[term_offsets[term]] != 0 ? 1 : 0;
      }
      sum_products(std::span(scratch.scaled).first(count), result_row(at[result] + groups[result][group]),
                   at[terms] > 0);
    }
  }

  void add_paired(const Offsets& at, Scratch& scratch) const {
    gather(scratch.large, large, at, Loop::large_rows);
    gather(scratch.small, small, at, Loop::small_rows);
    const std::size_t count = offsets_[Loop::term][large].size();
    scratch.paired.resize(count);
    const std::vector<std::size_t>& lefts = offsets_[Loop::large_rows][result];
    const std::vector<std::size_t>& rights = offsets_[Loop::small_rows][result];
    for (std::size_t left = 0; left < lefts.size(); ++left) {
      for (std::size_t right = 0; right < rights.size(); ++right) {
        for (std::size_t term = 0; term < count; ++term)
          scratch.paired[term] = {scratch.large.starts[left * count + term],
                                  scratch.small.starts[right * count + term]};
        sum_products(scratch.paired, result_row(at[result] + lefts[left] + rights[right]), at[terms] > 0);
      }
    }
  }

  struct Pointers {
    double* result;
    std::array<const double*, 2> factors;
  };

  std::vector<Loop> loops_;
  bool paired_ = false;                                             // whether both factors vary along a row
  std::array<std::array<std::vector<std::size_t>, 3>, 4> offsets_;  // by role and operand
  std::array<bool, 3> adjacent_{};                                  // whether an operand's rows are unbroken
  Pointers values_{};
  Scratch scratch_;
};

Contractor::Contractor(const Limits& limits) : limits_(limits), plan_(std::make_unique<Plan>()) {}

Contractor::~Contractor() = default;

Tensor Contractor::contract(Tensor& left, Tensor& right, absl::FunctionRef<bool(Latent)> kept,
                            double most_bytes) {
  Tensor& many = left.size < right.size ? right : left;
  Tensor& few = left.size < right.size ? left : right;
  const auto [summed, entries] = plan_->list_loops(many, few, kept);
  if (8 * entries > most_bytes) throw OverBudget{true};
  const int growth = std::ilogb(2 * summed - 1);
  const auto in_range = [&] {
    return many.low + few.low > -max_exponent && many.high + few.high + growth < max_exponent;
  };
  if (!in_range()) {
    many.centre();
    few.centre();
    if (!in_range()) throw OverBudget{};
  }
  const bool in_two_steps = entries < short_row * short_row && summed > 4096;
  const Scope finally_kept = in_two_steps ? plan_->keep_more() : Scope();
  Tensor made = plan_->run(many, few, limits_);
  if (in_two_steps) {
    const Tensor one = Tensor::one();
    plan_->list_loops(made, one, [&](Latent latent) { return std::ranges::contains(finally_kept, latent); });
    made = plan_->run(made, one, limits_);
  }
  made.scale = many.scale * few.scale;
  made.low = many.low + few.low;
  made.high = many.high + few.high + growth;
  return made;
}

}  // namespace lpf
