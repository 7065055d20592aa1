#include "filters/text/process/minimise.hpp"

#include <cmath>
#include <deque>
#include <numeric>

namespace lpf::text {
namespace {

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_scaled(Vector& sum, double factor, const Vector& part) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * part[i];
}

struct Point {
  Vector weights;
  Vector gradient;
  double value = 0;
};

// The two-loop recursion (Nocedal and Wright, algorithm 7.4) over the differences between past points.
Vector ascent(Vector direction, const std::deque<Point>& moves) {
  if (moves.empty()) return direction;
  Vector shares(moves.size());
  for (std::size_t m = moves.size(); m-- > 0;) {
    shares[m] = dot(moves[m].weights, direction) / moves[m].value;
    add_scaled(direction, -shares[m], moves[m].gradient);
  }
  const double scale = moves.back().value / dot(moves.back().gradient, moves.back().gradient);
  for (double& part : direction) part *= scale;
  for (std::size_t m = 0; m < moves.size(); ++m) {
    add_scaled(direction, shares[m] - dot(moves[m].gradient, direction) / moves[m].value, moves[m].weights);
  }
  return direction;
}

}  // namespace

std::vector<double> minimise(const Loss& loss, std::size_t size, double stiffness) {
  constexpr int most_rounds = 100;
  constexpr std::size_t memory = 6;
  constexpr double settled = 1e-5;
  const auto evaluate = [&](Vector weights) {
    Point point{std::move(weights), Vector(size)};
    point.value = loss(point.weights, point.gradient) + stiffness / 2 * dot(point.weights, point.weights);
    add_scaled(point.gradient, stiffness, point.weights);
    return point;
  };
  Point here = evaluate(Vector(size));
  std::deque<Point> moves;  // `value` holds the product of the other two
  for (int round = 0; round < most_rounds; ++round) {
    const Vector direction = ascent(here.gradient, moves);
    Point next = here;
    double step = moves.empty() ? 1 / (1 + std::sqrt(dot(direction, direction))) : 1;
    for (; !(next.value < here.value); step /= 2) {
      if (step < 1e-10) return here.weights;
      Vector weights = here.weights;
      add_scaled(weights, -step, direction);
      next = evaluate(std::move(weights));
    }
    Point move = next;
    add_scaled(move.weights, -1, here.weights);
    add_scaled(move.gradient, -1, here.gradient);
    move.value = dot(move.weights, move.gradient);
    if (move.value > 0) moves.push_back(std::move(move));
    if (moves.size() > memory) moves.pop_front();
    const bool done = here.value - next.value < settled * std::abs(next.value);
    here = std::move(next);
    if (done) break;
  }
  return here.weights;
}

}  // namespace lpf::text
