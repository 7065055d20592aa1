#include "filters/methods/smc/swarm.hpp"

#include <algorithm>
#include <bit>

#include "filters/methods/smc/lanes.hpp"

namespace lpf {
namespace {

// Which of the `asked` bits come up, each with the given chance. All 64 compare their random numbers
// with it one binary digit at a time, so about eight random words settle them.
std::uint64_t toss(std::uint64_t asked, double chance, Random& random) {
  if (chance >= 1) return asked;
  std::uint64_t hits = 0;
  for (auto digits = static_cast<std::uint64_t>(chance * 0x1p64); asked != 0 && digits != 0;) {
    for (int unrolled = 0; unrolled < 4; ++unrolled, digits <<= 1) {
      const std::uint64_t settled = asked & random.bits();
      hits |= settled & -(digits >> 63);
      asked ^= settled;
    }
  }
  return hits;
}

template <typename Visit>
void for_each_bit(std::uint64_t bits, std::size_t word, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(word * 64 + std::countr_zero(bits));
}

}  // namespace

DrawnStep::DrawnStep(const Step& step_in) : step(&step_in) {
  for (const Choice& choice : step->choices) {
    trees.push_back(halving_tree(choice.chances));
    first_lane.push_back(first_lane.back() + choice.chances.size());
  }
}

Swarm::Swarm(std::size_t count)
    : count_(count),
      used_words_((count + 63) / 64),
      words_((used_words_ + lane_padding - 1) / lane_padding * lane_padding) {
  reset_weights();
}

void Swarm::reset_weights() {
  alive_.assign(used_words_, UINT64_MAX);
  alive_.back() >>= 64 * used_words_ - count_;
  weights_.clear();
  scale_ = Weight(1);
  sum_ = squares_ = static_cast<double>(count_);
}

// The first lane holds the particles that reach this part of the tree.
void Swarm::draw(std::span<const std::array<double, 2>> tree, std::uint64_t* lanes, Random& random) const {
  if (tree.empty()) return;
  const std::size_t half = (tree.size() + 1) / 2;
  std::uint64_t* const upper = lanes + half * words_;
  Random local = random;
  for (std::size_t word = 0; word < used_words_; ++word) {
    upper[word] = toss(lanes[word], tree[0][1], local);
    lanes[word] ^= upper[word];
  }
  random = local;
  draw(tree.subspan(1, half - 1), lanes, random);
  draw(tree.subspan(half), upper, random);
}

// Leaves the outputs in bench.outputs, since updates may overwrite the atoms that they are read from.
void Swarm::evaluate(const Circuit& circuit, std::span<const std::size_t> first_lane, Bench& bench) {
  bench.gates.resize(std::max(bench.gates.size(), circuit.gates.size() * words_));
  bench.outputs.resize(std::max(bench.outputs.size(), circuit.outputs.size() * words_));
  bench.lanes.clear();
  std::fill_n(bench.gates.begin(), words_, 0);
  for (const Formulas::Node& gate : circuit.gates) {
    std::uint64_t* lane = &bench.gates[bench.lanes.size() * words_];
    if (gate.kind == Formulas::Kind::atom) lane = &atoms_[gate.first * words_];
    if (gate.kind == Formulas::Kind::outcome)
      lane = &bench.outcomes[(first_lane[gate.first] + gate.second) * words_];
    bench.lanes.push_back(lane);
  }
  conjoin_lanes(circuit, bench.lanes, words_);
  std::uint64_t* out = bench.outputs.data();
  for (const Formula output : circuit.outputs) {
    const std::uint64_t* const lane = bench.lanes[output.node()];
    out = std::transform(
        lane, lane + words_, out,
        [flip = output.negated() ? UINT64_MAX : 0](std::uint64_t bits) { return bits ^ flip; });
  }
}

void Swarm::weigh(const Evidence& evidence, const std::uint64_t* bits) {
  if (sum_ == 0) return;
  if (evidence.if_false == 0) {
    std::size_t survivors = 0;
    for (std::size_t word = 0; word < used_words_; ++word)
      survivors += std::popcount(alive_[word] &= bits[word]);
    if (weights_.empty()) {
      scale_ *= Weight(evidence.if_true);
      sum_ = squares_ = static_cast<double>(survivors);
      return;
    }
  }
  if (weights_.empty()) {
    weights_.assign(64 * used_words_, 1);
    scale_weights(weights_, alive_.data(), 1, 0);
  }
  // The weights are kept near 1 by moving their size into the scale.
  const double size = sum_ * std::max({evidence.if_true, evidence.if_false, 1e-100});
  const auto totals = scale_weights(weights_, bits, evidence.if_true / size, evidence.if_false / size);
  scale_ *= Weight(size);
  sum_ = totals[0] < 1e-140 ? 0 : totals[0];
  squares_ = totals[1];
}

void Swarm::take(const DrawnStep& step, Random& random, Bench& bench) {
  bench.outcomes.resize(std::max(bench.outcomes.size(), step.first_lane.back() * words_));
  for (std::size_t choice = 0; choice < step.trees.size(); ++choice) {
    std::uint64_t* const lanes = &bench.outcomes[step.first_lane[choice] * words_];
    std::ranges::copy(alive_, lanes);
    draw(step.trees[choice], lanes, random);
  }
  evaluate(step.step->circuit, step.first_lane, bench);
  for (std::size_t i = 0; i < step.step->evidence.size(); ++i)
    weigh(step.step->evidence[i], &bench.outputs[i * words_]);
  const std::uint64_t* output = bench.outputs.data() + step.step->evidence.size() * words_;
  for (const Update& update : step.step->updates) {
    std::copy_n(output, words_, &atoms_[update.atom * words_]);
    output += words_;
  }
}

void Swarm::start(const PriorSampler& prior, Random& random) {
  for (std::size_t i = 0; i < count_; ++i) {
    const State state = prior.draw(random);
    for (Atom atom = 0; atom < state.size(); ++atom)
      atoms_[atom * words_ + i / 64] |= std::uint64_t{state[atom]} << (i % 64);
  }
}

void Swarm::pick_ancestors(double offset, double mass, std::size_t count, Bench& bench) const {
  constexpr std::size_t slack = 4;
  bench.ancestors.resize(count + slack);
  std::uint32_t* const ancestors = bench.ancestors.data();
  // Whole numbers add in one cycle, and this loop waits on nothing else.
  constexpr double unit = 0x1p32;
  const double rate = count == 0 ? 0 : mass / sum_ * unit;
  auto reached = static_cast<std::int64_t>(offset * unit);
  std::size_t filled = 0;
  std::uint32_t last = 0;
  for (std::size_t word = 0; count > 0 && word < used_words_; ++word) {
    for_each_bit(alive_[word], word, [&](std::size_t particle) {
      const auto gain = static_cast<std::int64_t>(weights_.empty() ? rate : rate * weights_[particle]);
      reached += gain;
      const std::size_t end = std::min<std::size_t>(reached >> 32, count);
      last = particle;
      std::fill_n(ancestors + filled, slack, last);
      if (end > filled + slack) std::fill(ancestors + filled, ancestors + end, last);
      filled = end;
    });
  }
  std::fill(ancestors + filled, ancestors + count, last);
  bench.ancestors.resize(count);
}

void Swarm::copy_out(std::size_t group, const Bench& bench, std::span<std::uint64_t> children) {
  std::uint64_t* const lanes = &atoms_[group * 64 * words_];
  transpose_lanes(lanes, words_);
  std::ranges::transform(bench.ancestors, children.begin(), [lanes, words = words_](std::uint32_t particle) {
    return lanes[particle % 64 * words + particle / 64];
  });
}

void Swarm::refill(std::size_t group, std::span<const std::uint64_t> particles) {
  std::uint64_t* const lanes = &atoms_[group * 64 * words_];
  const std::size_t words = words_;
  for (std::size_t particle = 0; particle < particles.size(); ++particle)
    lanes[particle % 64 * words + particle / 64] = particles[particle];
  transpose_lanes(lanes, words);
}

std::vector<Tally> Swarm::tally(const Circuit& circuit, std::span<const std::size_t> cuts, double mass,
                                Bench& bench) {
  std::vector<Tally> tallies(cuts.size() - 1);
  if (sum_ == 0) return tallies;
  evaluate(circuit, {}, bench);
  for (std::size_t run = 0; run < tallies.size(); ++run) {
    const std::size_t from = cuts[run];
    const std::size_t to = cuts[run + 1];
    if (from == to) continue;
    const auto weight_of = [&](const std::uint64_t* lane) {
      double sum = 0;
      for (std::size_t word = from / 64; word * 64 < to; ++word) {
        std::uint64_t bits = lane[word] & alive_[word];
        if (word == from / 64) bits &= UINT64_MAX << (from % 64);
        if (word == to / 64) bits &= ~(UINT64_MAX << (to % 64));
        if (weights_.empty()) sum += std::popcount(bits);
        if (!weights_.empty())
          for_each_bit(bits, word, [&](std::size_t particle) { sum += weights_[particle]; });
      }
      return sum * (mass / sum_);
    };
    tallies[run] = {weight_of(alive_.data()), std::vector<double>(circuit.outputs.size())};
    for (std::size_t i = 0; i < circuit.outputs.size(); ++i)
      tallies[run].sums[i] = weight_of(&bench.outputs[i * words_]);
  }
  return tallies;
}

}  // namespace lpf
