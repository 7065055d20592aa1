#include "filters/methods/logical/mover.hpp"

#include <absl/hash/hash.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace lpf {
namespace {

// More would not fit the cache, where particles are too varied to gain from them.
constexpr std::size_t max_moves = 1 << 14;

std::uint64_t hash_of(std::span<const std::uint32_t> numbers) {
  std::uint64_t hash = 0;
  for (const std::uint32_t number : numbers) hash = mix(hash, number);
  return hash;
}

}  // namespace

void Mover::end_round() {
  std::swap(generations_[0], generations_[1]);
  generations_[0].used = 0;
}

void Mover::keep() {
  for (const Generation& generation : generations_) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, generation.used, 512), [&](const auto& range) {
      for (std::size_t i = range.begin(); i != range.end(); ++i) generation.beliefs[i].keep_in(diagrams_);
    });
  }
}

void Mover::restart() {
  regressor.reasoner.restart();
  forget();
}

void Mover::forget() {
  starts_.clear();
  start_index_.clear();
  moves_.clear();
  move_index_.clear();
  keys_.clear();
}

Mover::Start Mover::foresee(const Belief& belief, const Round& round) {
  Start start{&belief};
  if (round.lookahead.empty()) return start;
  trial_ = belief;
  for (std::size_t index = 0; index < round.lookahead.size(); ++index) {
    start.fate.likelihood *= regressor.take(trial_, round.lookahead[index], round.picks[index]);
    if (start.fate.likelihood.zero()) return {&belief, {Weight(), round.first + index}};
  }
  std::ranges::copy_if(trial_.knowledge, std::back_inserter(start.outcomes), [&](const Component& component) {
    return component.first <= round.last_open && component.last >= round.first_open;
  });
  return start;
}

void Mover::draw(const Start& start, const Round& round, Random& random) {
  LatentDraw posterior(diagrams_, random);
  for (const Component& component : start.outcomes) posterior.follow(component, round.last_open);
  for (std::size_t index = 0; index < round.picks.size(); ++index) {
    for (std::size_t choice = 0; choice < round.picks[index].size(); ++choice) {
      const std::optional<Draw>& open = round.picks[index][choice].open;
      key_.push_back(open ? posterior.value(*open)
                          : random.pick(episode_.step(round.first + index).choices[choice].chances));
    }
  }
}

// The likelihood leaves out what the lookahead has already weighed.
Mover::Move Mover::take(const Belief& start, const Round& round) {
  auto& [beliefs, used] = generations_[0];
  HashedBelief& belief = used < beliefs.size() ? beliefs[used] : beliefs.emplace_back();
  static_cast<Belief&>(belief) = start;
  Fate fate;
  auto value = key_.begin() + 1;
  for (std::size_t index = 0; index < round.picks.size(); ++index) {
    picks_.resize(round.picks[index].size());
    for (Pick& pick : picks_) pick.value = *value++;
    const Weight likelihood = regressor.take(belief, episode_.step(round.first + index), picks_);
    if (index >= round.lookahead.size()) fate.likelihood *= likelihood;
    if (fate.likelihood.zero()) return {nullptr, {Weight(), round.first + index}};
  }
  belief.hash = absl::HashOf(belief.state);
  for (const Component& component : belief.knowledge) belief.hash = mix(belief.hash, component.posterior);
  ++used;
  return {&belief, fate};
}

std::size_t Mover::move(Particle& particle, const Round& round, Random& random) {
  if (moves_.size() == max_moves) forget();
  const HashedBelief& belief = *particle.belief;
  const std::uint32_t number = start_index_.insert(belief.hash, starts_.size(), [&](std::uint32_t known) {
    return starts_[known].belief == &belief || *starts_[known].belief == belief;
  });
  if (number == starts_.size()) starts_.push_back(foresee(belief, round));
  const Start& start = starts_[number];
  particle.weight *= start.fate.likelihood;
  if (particle.weight.zero()) return start.fate.death;

  key_.assign(1, number);
  draw(start, round, random);
  const std::uint32_t found = move_index_.insert(hash_of(key_), moves_.size(), [&](std::uint32_t known) {
    return std::equal(key_.begin(), key_.end(), &keys_[known * key_.size()], std::equal_to<>());
  });
  if (found == moves_.size()) {
    moves_.push_back(take(belief, round));
    keys_.insert(keys_.end(), key_.begin(), key_.end());
  }
  particle.belief = moves_[found].belief;
  particle.weight *= moves_[found].fate.likelihood;
  return moves_[found].fate.death;
}

}  // namespace lpf
