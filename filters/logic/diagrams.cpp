#include "filters/logic/diagrams.hpp"

#include <algorithm>
#include <cmath>

#include "filters/logic/errors.hpp"

namespace lpf {
namespace {

enum Operation : std::uint32_t { appending = 1, first_weighing };

constexpr double log_unit = 0x1p-40;
constexpr std::int64_t max_tilt = std::int64_t{1} << 61;

// Keeps the recursion well inside a worker thread's stack.
void check_depth(int depth) {
  if (depth > 5000) throw Exhausted(Resource::memory, "a formula ties over 5000 unknowns together");
}

double halve(std::span<const double> chances, std::vector<std::array<double, 2>>& tree) {
  if (chances.size() == 1) return chances[0];
  const std::size_t position = tree.size();
  tree.emplace_back();
  const double low = halve(chances.first(chances.size() / 2), tree);
  const double high = halve(chances.subspan(chances.size() / 2), tree);
  tree[position] =
      low + high > 0 ? std::array{low / (low + high), high / (low + high)} : std::array{1.0, 0.0};
  return low + high;
}

}  // namespace

std::vector<std::array<double, 2>> halving_tree(std::span<const double> chances) {
  std::vector<std::array<double, 2>> tree;
  halve(chances, tree);
  return tree;
}

Draw Diagrams::add_draw(std::span<const double> chances) {
  return set_draw(latent_count(), chances);
}

Draw Diagrams::set_draw(std::uint32_t first, std::span<const double> chances) {
  priors_.resize(std::max(priors_.size(), first + chances.size() - 1));
  std::uint32_t latent = first;
  for (const auto& [low, high] : halving_tree(chances)) priors_[latent++] = {Weight(low), Weight(high)};
  return {first, static_cast<std::uint32_t>(chances.size())};
}

void Diagrams::keep(const Knowledge& knowledge) {
  for (const Component& component : knowledge) branches_.mark(component.posterior);
}

void Diagrams::collect(bool must_grow, const Limits& limits) {
  tests_.sweep(must_grow, limits, branches_.bytes());
  branches_.sweep(must_grow, limits, tests_.bytes());
}

std::array<Weight, 2> Diagrams::edge_weights(const Branch& branch) const {
  std::array<Weight, 2> weights = priors_[branch.latent];
  if (branch.tilt != 0) weights[branch.tilt > 0 ? 0 : 1] *= branch.lesser;
  return weights;
}

void LatentDraw::follow(const Component& component, std::uint32_t last) {
  for (std::uint32_t node = component.posterior; node > 1 && diagrams_.branches_[node].latent <= last;) {
    const Diagrams::Branch& branch = diagrams_.branches_[node];
    bool high = branch.low == 0;
    if (branch.low != 0 && branch.high != 0) {
      high = Weight(random_.uniform()) * branch.mean <
             diagrams_.edge_weights(branch)[1] * diagrams_.branches_[branch.high].mean;
    }
    path_.emplace_back(branch.latent, high);
    node = high ? branch.high : branch.low;
  }
}

std::uint32_t LatentDraw::value(Draw draw) {
  std::uint32_t from = 0;
  while (draw.values > 1) {
    // A latent that the path skipped still has its prior.
    const auto* const set = std::ranges::lower_bound(path_, std::pair(draw.first, false));
    const bool high = set != path_.end() && set->first == draw.first
                          ? set->second
                          : random_.uniform() < diagrams_.priors_[draw.first][1].value();
    const std::uint32_t half = draw.values / 2;
    from += high ? half : 0;
    draw = high ? Draw{draw.first + half, draw.values - half} : Draw{draw.first + 1, half};
  }
  return from;
}

std::vector<bool> LatentDraw::values(std::span<const Diagram> formulas) {
  constexpr signed char undrawn = -1;
  std::vector<signed char> bits(diagrams_.latent_count(), undrawn);
  for (const auto& [latent, high] : path_) bits[latent] = high ? 1 : 0;
  std::vector<bool> found;
  found.reserve(formulas.size());
  for (Diagram node : formulas) {
    while (node > 1) {
      const Diagrams::Test& test = diagrams_.tests_[node];
      signed char& bit = bits[test.latent];
      if (bit == undrawn) bit = random_.uniform() < diagrams_.priors_[test.latent][1].value() ? 1 : 0;
      node = bit == 1 ? test.high : test.low;
    }
    found.push_back(node == 1);
  }
  return found;
}

// The two cofactors of a posterior and a formula, on the first latent that either tests.
struct Reasoner::Split {
  std::uint32_t latent;
  std::array<std::uint32_t, 2> posteriors;
  std::array<Diagram, 2> formulas;
  const Diagrams::Branch* branch;  // null if the posterior does not test the latent
};

Reasoner::Reasoner(Diagrams& diagrams) : diagrams_(&diagrams) {
  restart();
}

void Reasoner::restart() {
  test_range_ = branch_range_ = {};
  const std::size_t nodes = std::max(diagrams_->tests_.capacity(), diagrams_->branches_.capacity());
  selections_.assign(std::min<std::size_t>(nodes, 1 << 17), {});
  weighings_.assign(std::min<std::size_t>(nodes, 1 << 16), {});
  counts_.assign(std::min<std::size_t>(nodes, 1 << 16), {});
  likelihoods_.clear();
}

Diagram Reasoner::test(std::uint32_t latent, Diagram low, Diagram high) {
  if (low == high) return low;
  auto& tests = diagrams_->tests_;
  return tests.intern({latent, low, high, std::max({latent, tests[low].last, tests[high].last})}, test_range_,
                      [](Diagrams::Test&) {});
}

std::uint32_t Reasoner::branch(std::uint32_t latent, std::uint32_t low, std::uint32_t high,
                               std::int64_t tilt) {
  if (low == high && tilt == 0) return low;
  auto& branches = diagrams_->branches_;
  return branches.intern({latent, low, high, tilt}, branch_range_, [&](Diagrams::Branch& added) {
    if (tilt != 0) added.lesser = Weight::from_log(static_cast<double>(-std::abs(tilt)) * log_unit);
    const std::array<Weight, 2> weights = diagrams_->edge_weights(added);
    if (low != 0) added.mean += weights[0] * branches[low].mean;
    if (high != 0) added.mean += weights[1] * branches[high].mean;
  });
}

Diagram Reasoner::outcome(Draw draw, std::uint32_t value) {
  if (draw.values == 1) return 1;
  const std::uint32_t half = draw.values / 2;
  if (value < half) return test(draw.first, outcome({draw.first + 1, half}, value), 0);
  return test(draw.first, 0, outcome({draw.first + half, draw.values - half}, value - half));
}

Diagram Reasoner::select_below(Diagram condition, Diagram yes, Diagram no, int depth) {
  if (condition < 2) return condition == 1 ? yes : no;
  if (yes == condition) yes = 1;
  if (no == condition) no = 0;
  if (yes == no) return yes;
  if (yes == 1 && no == 0) return condition;
  Selection& entry = selections_[mix(mix(no, pack(condition, yes) * 31), 0) & (selections_.size() - 1)];
  if (entry.test == condition && entry.yes == yes && entry.no == no) return entry.result;
  check_depth(depth);
  const Diagrams::Test c = diagrams_->tests_[condition];
  const Diagrams::Test y = diagrams_->tests_[yes];
  const Diagrams::Test n = diagrams_->tests_[no];
  const std::uint32_t latent = std::min({c.latent, y.latent, n.latent});
  const Diagram low = select_below(c.latent == latent ? c.low : condition, y.latent == latent ? y.low : yes,
                                   n.latent == latent ? n.low : no, depth + 1);
  const Diagram high =
      select_below(c.latent == latent ? c.high : condition, y.latent == latent ? y.high : yes,
                   n.latent == latent ? n.high : no, depth + 1);
  const Diagram result = test(latent, low, high);
  entry = {condition, yes, no, result};
  return result;
}

Reasoner::Split Reasoner::split(std::uint32_t posterior, Diagram formula, int depth) const {
  check_depth(depth);
  const Diagrams::Branch& branch = diagrams_->branches_[posterior];
  const Diagrams::Test& node = diagrams_->tests_[formula];
  const std::uint32_t latent = std::min(branch.latent, node.latent);
  return {latent,
          branch.latent == latent ? std::array{branch.low, branch.high} : std::array{posterior, posterior},
          node.latent == latent ? std::array{node.low, node.high} : std::array{formula, formula},
          branch.latent == latent ? &branch : nullptr};
}

Reasoner::Weighing& Reasoner::cached(std::uint32_t posterior, std::uint32_t formula,
                                     std::uint32_t operation) {
  return weighings_[mix(mix(operation, pack(posterior, formula) * 31), 0) & (weighings_.size() - 1)];
}

// The mean of the likelihood times the formula.
Weight Reasoner::count(std::uint32_t posterior, Diagram formula, int depth) {
  if (posterior == 0 || formula == 0) return {};
  if (formula == 1) return diagrams_->branches_[posterior].mean;
  Count& entry = counts_[mix(mix(0, pack(posterior, formula)), 0) & (counts_.size() - 1)];
  if (entry.posterior == posterior && entry.formula == formula) return entry.total;
  const Split parts = split(posterior, formula, depth);
  const auto weights =
      parts.branch != nullptr ? diagrams_->edge_weights(*parts.branch) : diagrams_->priors_[parts.latent];
  const Weight total = weights[0] * count(parts.posteriors[0], parts.formulas[0], depth + 1) +
                       weights[1] * count(parts.posteriors[1], parts.formulas[1], depth + 1);
  entry = {posterior, formula, total};
  return total;
}

Reasoner::Weighed Reasoner::weigh_below(std::uint32_t posterior, Diagram formula, int depth) {
  if (posterior == 0) return {};
  if (formula < 2) {
    const Weighed& likelihood = likelihoods_[operation_ - first_weighing].second[formula];
    return {likelihood.posterior == 0 ? 0 : posterior, likelihood.log};
  }
  Weighing& entry = cached(posterior, formula, operation_);
  if (entry.posterior == posterior && entry.formula == formula && entry.operation == operation_)
    return {entry.result, entry.log};
  const Split parts = split(posterior, formula, depth);
  Weighed low = weigh_below(parts.posteriors[0], parts.formulas[0], depth + 1);
  Weighed high = weigh_below(parts.posteriors[1], parts.formulas[1], depth + 1);
  if (parts.branch != nullptr) (parts.branch->tilt > 0 ? low : high).log -= std::abs(parts.branch->tilt);
  if (low.posterior == 0) low.log = high.log;
  if (high.posterior == 0) high.log = low.log;
  const Weighed result{branch(parts.latent, low.posterior, high.posterior,
                              std::clamp(high.log - low.log, -max_tilt, max_tilt)),
                       std::max({low.log, high.log, -max_tilt})};
  entry = {posterior, formula, operation_, result.posterior, result.log};
  return result;
}

std::uint32_t Reasoner::append(std::uint32_t front, std::uint32_t back, int depth) {
  if (front < 2) return front == 1 ? back : 0;
  Weighing& entry = cached(front, back, appending);
  if (entry.posterior == front && entry.formula == back && entry.operation == appending) return entry.result;
  check_depth(depth);
  const Diagrams::Branch& top = diagrams_->branches_[front];
  const std::uint32_t low = append(top.low, back, depth + 1);
  const std::uint32_t result = branch(top.latent, low, append(top.high, back, depth + 1), top.tilt);
  entry = {front, back, appending, result, {}};
  return result;
}

std::span<const Component> Reasoner::overlapping(const Knowledge& knowledge, Diagram formula) const {
  const Diagrams::Test& node = diagrams_->tests_[formula];
  const auto* from = std::ranges::lower_bound(knowledge, node.latent, {}, &Component::last);
  return {from, std::ranges::upper_bound(from, knowledge.end(), node.last, {}, &Component::first)};
}

Component Reasoner::join(std::span<const Component> components, Diagram formula) {
  const Diagrams::Test& node = diagrams_->tests_[formula];
  if (components.empty()) return {node.latent, node.last, 1};
  Component joined{std::min(node.latent, components.front().first),
                   std::max(node.last, components.back().last), components.back().posterior};
  for (std::size_t i = components.size() - 1; i-- > 0;) {
    joined.posterior = append(components[i].posterior, joined.posterior, 0);
  }
  return joined;
}

Weight Reasoner::probability(const Knowledge& knowledge, Diagram formula) {
  if (formula < 2) return Weight(formula);
  const std::uint32_t posterior = join(overlapping(knowledge, formula), formula).posterior;
  return count(posterior, formula, 0) / diagrams_->branches_[posterior].mean;
}

Weight Reasoner::weigh(Knowledge& knowledge, Diagram formula, double if_true, double if_false) {
  if (formula < 2) return Weight(formula == 1 ? if_true : if_false);
  const double greater = std::max(if_true, if_false);
  const std::array pair{if_false, if_true};
  auto known = std::ranges::find(likelihoods_, pair, [](const auto& entry) { return entry.first; });
  if (known == likelihoods_.end()) {
    if (likelihoods_.size() == 256) {
      std::ranges::fill(weighings_, Weighing{});
      likelihoods_.clear();
    }
    const auto scaled = [&](double value) {
      return value == 0 ? Weighed{}
                        : Weighed{1, std::llround((std::log(value) - std::log(greater)) / log_unit)};
    };
    known = likelihoods_.insert(likelihoods_.end(), {pair, {scaled(if_false), scaled(if_true)}});
  }
  operation_ = first_weighing + (known - likelihoods_.begin());

  const std::span<const Component> touched = overlapping(knowledge, formula);
  Component joined = join(touched, formula);
  const Weighed weighed = weigh_below(joined.posterior, formula, 0);
  if (weighed.posterior == 0) return {};
  Weight total = Weight(greater) * diagrams_->branches_[weighed.posterior].mean /
                 diagrams_->branches_[joined.posterior].mean;
  if (weighed.log != 0) total *= Weight::from_log(static_cast<double>(weighed.log) * log_unit);
  joined.posterior = weighed.posterior;
  auto* const place = knowledge.begin() + (touched.data() - knowledge.data());
  if (touched.empty()) {
    knowledge.insert(place, joined);
  } else {
    *place = joined;
    knowledge.erase(place + 1, place + touched.size());
  }
  return total;
}

}  // namespace lpf
