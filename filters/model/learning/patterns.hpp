// Atoms with variables, and their values over many instances of an action.
#pragma once

#include <compare>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "filters/model/learning/experience.hpp"

namespace lpf::learning {

struct Argument {
  bool constant = false;
  std::uint32_t index = 0;  // an object, or a place in the instance's binding

  auto operator<=>(const Argument&) const = default;
};

// Makes a pattern of one argument speak not of that argument but of some neighbour of it.
struct Neighbour {
  std::uint32_t relation = 0;  // a predicate of two arguments
  std::uint32_t slot = 0;      // the neighbour's
  bool positive = true;        // whether the pattern's predicate is to hold of it

  auto operator<=>(const Neighbour&) const = default;
};

struct Pattern {
  static constexpr std::uint32_t equality = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t predicate = 0;
  std::vector<Argument> arguments;
  std::optional<Neighbour> neighbour;

  auto operator<=>(const Pattern&) const = default;
  [[nodiscard]] Fact ground(const Tuple& binding) const;
};

struct Literal {
  Pattern pattern;
  bool positive = true;

  auto operator<=>(const Literal&) const = default;
};

// What patterns can be built from.
struct Scope {
  std::vector<std::string> names;  // of the variables
  std::vector<Range> ranges;       // the objects that each has been seen to take
  Range constants;
};

// Every atom and equality over the scope whose arguments have been seen in those places.
std::vector<Pattern> patterns_over(const Experience& experience, const Scope& scope);

// "Some machine that is connected to ?m is down", and the like.
std::vector<Pattern> neighbour_patterns(const Experience& experience, const Scope& scope);

Truth value_before(const Experience& experience, const Pattern& pattern, const Instance& instance);

// Whether the literal was made true; unknown if it was true already, or not observed on both sides.
Truth was_made(const Experience& experience, const Literal& literal, const Instance& instance);

std::string to_text(const Experience& experience, const Scope& scope, const Literal& literal);

// "(and A B)", but just A if there is only that.
std::string conjunction(std::span<const std::string> parts);

// "?from - room"
std::string declaration(const Vocabulary& vocabulary, const std::string& name, std::span<const Type> types);

}  // namespace lpf::learning
