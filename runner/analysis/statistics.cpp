#include "runner/analysis/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace lpf::runner {
namespace {

constexpr double z95 = 1.959963984540054;

double upper_tail(double excess, double variance) {
  if (variance <= 0) return 1;
  return std::erfc((excess - 0.5) / std::sqrt(variance) / std::numbers::sqrt2) / 2;
}

struct RankSum {
  double marked = 0;  // the ranks of the marked values; ties share theirs
  double ties = 0;    // the sum of t^3 - t over the sets of t equal values
};

RankSum rank_sum(std::vector<std::pair<double, bool>> values) {
  std::ranges::sort(values);
  RankSum sum;
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    double marked = 0;
    for (; end < values.size() && values[end].first == values[first].first; ++end)
      marked += values[end].second;
    const auto equal = static_cast<double>(end - first);
    sum.marked += marked * static_cast<double>(first + end + 1) / 2;
    sum.ties += equal * equal * equal - equal;
  }
  return sum;
}

double signed_rank_variance(double n) {
  return n * (n + 1) * (2 * n + 1) / 24;
}

double signed_rank_p(const std::vector<double>& differences, double sign, double margin) {
  std::vector<std::pair<double, bool>> sizes;
  for (const double difference : differences) {
    const double excess = sign * difference - margin;
    if (excess != 0) sizes.emplace_back(std::abs(excess), excess > 0);
  }
  const auto n = static_cast<double>(sizes.size());
  const RankSum sum = rank_sum(std::move(sizes));
  return upper_tail(sum.marked - n * (n + 1) / 4, signed_rank_variance(n) - sum.ties / 48);
}

double rank_sum_p(const std::vector<double>& lower, const std::vector<double>& higher, double margin) {
  std::vector<std::pair<double, bool>> values;
  values.reserve(lower.size() + higher.size());
  for (const double value : lower) values.emplace_back(value, false);
  for (const double value : higher) values.emplace_back(value - margin, true);
  const auto n = static_cast<double>(values.size());
  const auto m = static_cast<double>(higher.size());
  const RankSum sum = rank_sum(std::move(values));
  return upper_tail(sum.marked - m * (n + 1) / 2, m * (n - m) / 12 * (n + 1 - sum.ties / (n * (n - 1))));
}

// The median of `count` ordered values, and the two that lie `spread` ranks to either side of it.
template <typename ValueAtRank>
Interval central(double count, double spread, ValueAtRank value_at) {
  const double outer = std::max(1.0, std::floor(count / 2 + 0.5 - spread));
  return {(value_at(std::floor((count + 1) / 2)) + value_at(std::ceil((count + 1) / 2))) / 2, value_at(outer),
          value_at(count + 1 - outer)};
}

// The sum left[i] + right[j] of a given rank, found by bisection since there are too many to list.
// Both are sorted. With `triangle`, only j >= i counts.
double ranked_sum(const std::vector<double>& left, const std::vector<double>& right, bool triangle,
                  double rank) {
  double low = left.front() + right.front();
  double high = left.back() + right.back();
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    std::size_t below = 0;
    for (std::size_t i = 0, end = right.size(); i < left.size(); ++i) {
      while (end > 0 && left[i] + right[end - 1] > middle) --end;
      below += end - (triangle ? std::min(i, end) : 0);
    }
    (static_cast<double>(below) >= rank ? high : low) = middle;
  }
  return high;
}

}  // namespace

Interval median_of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const auto n = static_cast<double>(values.size());
  return central(n, z95 * std::sqrt(n) / 2,
                 [&](double rank) { return values[static_cast<std::size_t>(rank) - 1]; });
}

Interval mean_of(const std::vector<double>& values) {
  if (values.empty()) return {};
  const auto n = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / n;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double half = z95 * std::sqrt(squares / std::max(1.0, n - 1) / n);
  return {mean, mean - half, mean + half};
}

std::vector<double> thinned(const std::set<double>& values, std::size_t most) {
  std::vector<double> all(values.begin(), values.end());
  if (all.size() <= most) return all;
  std::vector<double> picked(most);
  for (std::size_t i = 0; i < most; ++i) picked[i] = all[i * (all.size() - 1) / (most - 1)];
  return picked;
}

Shift paired_shift(std::vector<double> differences, double margin) {
  if (differences.empty()) return {};
  std::ranges::sort(differences);
  const auto n = static_cast<double>(differences.size());
  const auto average_at = [&](double rank) { return ranked_sum(differences, differences, true, rank) / 2; };
  return {central(n * (n + 1) / 2, z95 * std::sqrt(signed_rank_variance(n)), average_at),
          signed_rank_p(differences, 1, margin), signed_rank_p(differences, -1, margin),
          upper_tail(n * (n + 1) / 4, signed_rank_variance(n))};
}

Shift unpaired_shift(std::vector<double> before, std::vector<double> after, double margin) {
  if (before.empty() || after.empty()) return {};
  Shift shift{.p_above = rank_sum_p(before, after, margin), .p_below = rank_sum_p(after, before, margin)};
  for (double& value : before) value = -value;
  std::ranges::sort(before);
  std::ranges::sort(after);
  const auto pairs = static_cast<double>(before.size() * after.size());
  const double variance = pairs * static_cast<double>(before.size() + after.size() + 1) / 12;
  shift.least_p = upper_tail(pairs / 2, variance);
  shift.size = central(pairs, z95 * std::sqrt(variance),
                       [&](double rank) { return ranked_sum(before, after, false, rank); });
  return shift;
}

std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted(p_values.size());
  double largest = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    largest = std::max(largest, p_values[order[rank]] * static_cast<double>(order.size() - rank));
    adjusted[order[rank]] = std::min(1.0, largest);
  }
  return adjusted;
}

}  // namespace lpf::runner
