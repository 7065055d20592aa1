// What a logical particle knows: for each atom a formula over the latents of time 0, and the evidence
// on those latents. Substituting into these formulas progresses the state and, in the same move,
// regresses every later observation or query to time 0.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "filters/logic/diagrams.hpp"
#include "filters/model/episode.hpp"

namespace lpf {

struct Belief {
  absl::InlinedVector<Diagram, 12> state;  // by atom; those past the end are false
  Knowledge knowledge;

  bool operator==(const Belief&) const = default;
  void keep_in(Diagrams& diagrams) const;
};

// How a choice turned out: a value, or still open as latents.
struct Pick {
  std::uint32_t value = 0;
  std::optional<Draw> open;
};

// One thread's means of stepping beliefs. After TableFull the belief is half changed, so work on a copy.
class Regressor {
 public:
  explicit Regressor(Diagrams& diagrams) : reasoner(diagrams) {}

  Reasoner reasoner;

  // Returns the probability of the step's evidence.
  Weight take(Belief& belief, const Step& step, std::span<const Pick> picks);

  // The probability of each output of a circuit over atoms.
  void probabilities(const Belief& belief, const Circuit& circuit, std::span<double> results);

 private:
  // Negation is put off, since most gates never need it.
  struct Value {
    Diagram diagram = 0;
    bool negated = false;
  };

  void regress(const Belief& belief, const Circuit& circuit, std::size_t outputs,
               std::span<const Pick> picks);
  Value conjoin(std::span<const Formula> wires);
  [[nodiscard]] Value value(Formula wire) const;
  Diagram plain(Formula wire);
  Weight weigh(Belief& belief, const Step& step);

  std::vector<Value> values_;
  std::vector<char> needed_;
};

// Runs `work` until the diagrams have room for it; `keep` marks what has to survive a collection.
void with_room(Diagrams& diagrams, Regressor& regressor, const Limits& limits, absl::FunctionRef<void()> work,
               absl::FunctionRef<void()> keep);

}  // namespace lpf
