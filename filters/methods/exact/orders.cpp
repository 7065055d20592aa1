#include "filters/methods/exact/orders.hpp"

#include <cmath>
#include <numeric>
#include <queue>

#include "filters/logic/random.hpp"

namespace lpf {
namespace {

constexpr std::size_t max_neighbours = 64;

class Greedy {
 public:
  Greedy(const Graph& graph, Greed greed, std::uint64_t noise)
      : greed_(greed),
        neighbours_(graph.latents.size()),
        gone_(neighbours_.size()),
        degrees_(neighbours_.size()),
        marks_(neighbours_.size()),
        scores_(neighbours_.size()),
        biases_(neighbours_.size()) {
    for (const double options : graph.options) bits_.push_back(std::log2(std::max(options, 1.0)));
    Random random(noise);
    for (double& bias : biases_) bias = noise == 0 ? 0 : 2 * random.uniform();
    for (std::vector<std::uint32_t>& list : neighbours_) list.reserve(16);
    for (const Scope& scope : graph.scopes) {
      for (const std::uint32_t one : scope)
        neighbours_[one].insert(neighbours_[one].end(), scope.begin(), scope.end());
    }
    for (std::uint32_t one = 0; one < neighbours_.size(); ++one) {
      std::vector<std::uint32_t>& list = neighbours_[one];
      std::ranges::sort(list);
      list.erase(std::ranges::unique(list).begin(), list.end());
      std::erase(list, one);
      degrees_[one] = list.size();
    }
  }

  std::optional<Order> run(double effort) {
    for (std::uint32_t one = 0; one < neighbours_.size(); ++one) rescore(one);
    Order order;
    while (!queue_.empty()) {
      const auto [score, one] = queue_.top();
      queue_.pop();
      if (gone_[one] || score != scores_[one]) continue;
      if (degrees_[one] > max_neighbours || steps_ > effort) return std::nullopt;
      eliminate(one);
      order.push_back(one);
    }
    return order;
  }

 private:
  // A hub's list is long, so it is cleared of eliminated latents only once it has become short.
  const std::vector<std::uint32_t>& tidy(std::uint32_t one) {
    if (neighbours_[one].size() > degrees_[one])
      std::erase_if(neighbours_[one], [&](std::uint32_t other) { return gone_[other]; });
    return neighbours_[one];
  }

  [[nodiscard]] bool adjacent(std::uint32_t one, std::uint32_t other) const {
    return std::ranges::binary_search(neighbours_[one], other);
  }

  void rescore(std::uint32_t one) {
    double score = 1e9;
    if (degrees_[one] <= max_neighbours) {
      const std::vector<std::uint32_t>& around = tidy(one);
      double size = 0;
      double fill = 0;
      ++mark_;
      for (const std::uint32_t other : around) {
        size += bits_[other];
        marks_[other] = mark_;
      }
      for (std::size_t i = 0; greed_ == Greed::least_fill && i < around.size(); ++i) {
        fill += bits_[around[i]] * (size - bits_[around[i]] - marked_neighbours(around[i], around));
      }
      score = greed_ == Greed::least_fill ? std::round(fill * 16 * (1 + biases_[one] / 2)) + size / 64
                                          : size + biases_[one];
      steps_ += static_cast<double>(around.size());
    }
    if (score != scores_[one] || score == 0) queue_.emplace(scores_[one] = score, one);
  }

  double marked_neighbours(std::uint32_t one, const std::vector<std::uint32_t>& marked) {
    double bits = 0;
    if (degrees_[one] > max_neighbours) {
      for (const std::uint32_t other : marked) bits += adjacent(one, other) ? bits_[other] : 0;
    } else {
      for (const std::uint32_t other : tidy(one)) bits += marks_[other] == mark_ ? bits_[other] : 0;
    }
    steps_ += static_cast<double>(std::min(degrees_[one], max_neighbours)) / 4;
    return bits;
  }

  void eliminate(std::uint32_t one) {
    const std::vector<std::uint32_t> around = tidy(one);
    gone_[one] = true;
    for (const std::uint32_t other : around) {
      --degrees_[other];
      std::vector<std::uint32_t>& list = neighbours_[other];
      // Marks spare most of the searching, but a hub's list is too long to mark whole.
      marks_[other] = ++mark_;
      for (const std::uint32_t known : std::span(list).first(std::min(list.size(), max_neighbours)))
        marks_[known] = mark_;
      for (const std::uint32_t third : around) {
        if (marks_[third] == mark_) continue;
        const auto place = std::ranges::lower_bound(list, third);
        if (place != list.end() && *place == third) continue;
        list.insert(place, third);
        ++degrees_[other];
      }
    }
    steps_ += static_cast<double>(around.size() * around.size());
    for (const std::uint32_t other : around) rescore(other);
  }

  using Scored = std::pair<double, std::uint32_t>;
  Greed greed_;
  std::vector<std::vector<std::uint32_t>> neighbours_;  // sorted
  std::vector<bool> gone_;
  std::vector<std::size_t> degrees_;
  std::vector<std::size_t> marks_;
  std::size_t mark_ = 0;
  std::vector<double> scores_;
  std::vector<double> biases_;
  std::vector<double> bits_;
  std::priority_queue<Scored, std::vector<Scored>, std::greater<>> queue_;
  double steps_ = 0;
};

}  // namespace

Order time_order(const Graph& graph) {
  std::vector<std::size_t> last_use(graph.latents.size());
  for (std::size_t piece = 0; piece < graph.scopes.size(); ++piece) {
    for (const std::uint32_t latent : graph.scopes[piece]) last_use[latent] = piece;
  }
  Order order(last_use.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t latent) { return last_use[latent]; });
  return order;
}

std::optional<Order> greedy_order(const Graph& graph, Greed greed, std::uint64_t noise, double effort) {
  const auto too_wide = [](const Scope& scope) { return scope.size() > max_neighbours; };
  if (std::ranges::any_of(graph.scopes, too_wide) || static_cast<double>(graph.scopes.size()) * 30 > effort)
    return std::nullopt;
  return Greedy(graph, greed, noise).run(effort);
}

}  // namespace lpf
