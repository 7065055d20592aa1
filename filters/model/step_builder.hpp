// Grounds effects into one step's choices and successor-state axioms.
#pragma once

#include <string>
#include <vector>

#include "filters/model/grounder.hpp"
#include "filters/model/step.hpp"

namespace lpf {

// One way in which a choice can turn out, and a formula that says that it did.
struct Outcome {
  std::string name;
  Formula happened;
};

class StepBuilder {
 public:
  // With `outcomes`, each choice that effects make is described there.
  explicit StepBuilder(Grounder& grounder, std::vector<std::vector<Outcome>>* outcomes = nullptr)
      : grounder_(grounder), outcomes_(outcomes) {}

  // A new choice, as a formula for each of the chances. Missing mass becomes one more, last formula.
  std::vector<Formula> choose(std::vector<double> chances);

  void apply(const Action& action, const Effect& effect, const Tuple& arguments, Formula guard);
  void apply(const Effect& effect, Binding& binding, Formula guard);
  void add(Atom atom, Formula guard) { writes_.push_back({atom, true, guard}); }
  void remove(Atom atom, Formula guard) { writes_.push_back({atom, false, guard}); }
  void require(Formula formula);
  void weigh(Formula formula, double if_true, double if_false);

  // Deletes apply before adds. With `from_nothing`, no atom was true before.
  Step finish(bool from_nothing = false);

 private:
  struct Write {
    Atom atom;
    bool value;
    Formula guard;
  };

  void apply_for_all(std::span<const Variable> variables, const Effect& body, Binding& binding,
                     Formula guard);
  void apply_choice(const Effect& effect, Binding& binding, Formula guard);
  [[nodiscard]] std::string with_objects(const std::string& label, const Binding& binding) const;

  Grounder& grounder_;
  std::vector<std::vector<Outcome>>* outcomes_;
  absl::InlinedVector<const Variable*, 8> scope_;
  absl::InlinedVector<Write, 16> writes_;
  Step step_;
};

}  // namespace lpf
