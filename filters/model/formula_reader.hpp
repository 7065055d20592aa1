// Turns expressions into conditions and effects, for domains, problems, traces and queries alike.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "filters/model/domain.hpp"
#include "filters/model/expression.hpp"

namespace lpf {

// Sums of probabilities this near to 1 count as 1.
inline constexpr double sum_tolerance = 1e-9;

class FormulaReader {
 public:
  struct Typed {
    const Expression* name;
    Types types;
  };
  struct Branch {
    double chance;
    const Expression* part;
  };

  // With `open`, which is then the vocabulary too, types need not be declared.
  FormulaReader(std::string_view file, const Domain& domain, const Vocabulary& vocabulary,
                Vocabulary* open = nullptr)
      : file_(file), domain_(domain), vocabulary_(vocabulary), open_(open) {}

  // Decides what an undeclared object means. If unset, that is an error.
  std::function<Object(const Expression&)> borrow;

  Condition condition(const Expression& expression);
  Condition atom(const Expression& expression);
  Effect effect(const Expression& expression);
  // The conditions of (:constraints ...).
  void constraints(const Expression& expression, std::vector<Condition>& found);
  Term term(const Expression& expression);
  std::uint32_t action(const Expression& call) const;

  // "a b - type c"
  std::vector<Typed> typed_list(std::span<const Expression> items);
  void declare_objects(std::span<const Expression> items);
  std::vector<Variable> variables(std::span<const Expression> items);

  // The branches of (probabilistic P X ...), whose chances sum to 1 at most.
  std::vector<Branch> branches(const Expression& expression) const;
  double number(const Expression& expression, std::string_view what, double most) const;
  double probability(const Expression& expression) const {
    return number(expression, "a probability from 0 to 1", 1);
  }

  void bind(std::string_view name, Term term) { scope_.emplace_back(name, term); }
  // Reads a list of variables and binds each to a new slot.
  std::vector<Variable> bind(const Expression& list);
  void unbind(std::size_t count) { scope_.resize(scope_.size() - count); }

  void expect_arguments(const Expression& expression, std::size_t count) const;
  const std::string& word(const Expression& expression, std::string_view what) const;
  [[noreturn]] void fail(const Expression& at, std::string_view message) const;
  [[noreturn]] void expected(const Expression& found, std::string_view what) const;
  [[noreturn]] void unknown(const Expression& name, std::string_view what,
                            std::span<const std::string> known) const;
  [[noreturn]] void refuse_numeric(const Expression& expression) const;

 private:
  Type type(const Expression& at, std::string_view name);
  Effect choice(const Expression& expression);
  [[nodiscard]] bool is_keyword(const Expression& expression, std::string_view keyword) const;

  std::string_view file_;
  const Domain& domain_;
  const Vocabulary& vocabulary_;
  Vocabulary* open_;
  std::vector<std::pair<std::string, Term>> scope_;
};

// Rewards and costs are read past.
bool is_reward(const Expression& fluent);

}  // namespace lpf
