// One thread's means of taking logical particles through a round. Many particles hold the same belief
// and draw the same outcomes, so it works out each such move once, and they share the result.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "filters/logic/hash_index.hpp"
#include "filters/methods/logical/round.hpp"

namespace lpf {

struct HashedBelief : Belief {
  std::uint64_t hash = 0;
};

struct Particle {
  const HashedBelief* belief = nullptr;  // not to be read once the weight is 0
  Weight weight{1};
  std::uint32_t family = 0;
};

class Mover {
 public:
  Mover(const Episode& episode, Diagrams& diagrams)
      : regressor(diagrams), episode_(episode), diagrams_(diagrams) {}

  Regressor regressor;

  // Call these around each round. The second gives up the beliefs that it made in the round before.
  void forget();
  void end_round();

  // Takes the particle through the round. Returns the position at which it died, or 0.
  std::size_t move(Particle& particle, const Round& round, Random& random);

  // After TableFull: keep() the beliefs that it has made, collect, and restart().
  void keep();
  void restart();

 private:
  struct Fate {
    Weight likelihood{1};
    std::size_t death = 0;
  };
  // A belief, and what it says of the open outcomes given the evidence ahead.
  struct Start {
    const Belief* belief;
    Fate fate;
    Knowledge outcomes;
  };
  struct Move {
    const HashedBelief* belief;
    Fate fate;
  };

  // Its places are used again, with the memory that they hold.
  struct Generation {
    std::deque<HashedBelief> beliefs;
    std::size_t used = 0;
  };

  Start foresee(const Belief& belief, const Round& round);
  void draw(const Start& start, const Round& round, Random& random);
  Move take(const Belief& start, const Round& round);

  const Episode& episode_;
  Diagrams& diagrams_;
  std::array<Generation, 2> generations_;  // of this round, and the last
  std::vector<Start> starts_;
  HashIndex start_index_;
  std::vector<Move> moves_;
  HashIndex move_index_;
  std::vector<std::uint32_t> key_;   // the number of a start, and then the value of each choice
  std::vector<std::uint32_t> keys_;  // of all moves
  Belief trial_;
  std::vector<Pick> picks_;
};

}  // namespace lpf
