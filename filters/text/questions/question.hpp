// A question, read by the same rules as a statement, with an unknown in place of its question word.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "filters/text/story/story.hpp"

namespace lpf::text {

struct Question;

// The moment that a question is about.
struct When {
  enum class Kind { now, start, before, after, during };
  Kind kind = Kind::now;
  std::optional<Id> ground;         // "before the kitchen"
  std::shared_ptr<Question> event;  // "before Ann left"
  std::string time;                 // "this morning"
};

struct Question {
  enum class Kind {
    formula,
    state,    // yes or no, which entities, or how many: all by `formula`
    place,    // where something is
    quality,  // what something is like
    event,    // whether, who, what, where, when or how, of something that happened
    reason,
    plan,
  };

  Question() = default;
  Question(const Question&) = delete;  // the scene points at the clause
  Question& operator=(const Question&) = delete;

  Kind kind = Kind::state;
  Clause clause;
  Scene scene;
  Meaning meaning;
  When when;
  std::string word;             // "where", "when", "why", "how" or ""
  std::optional<Phrase> asked;  // "who", "which room", "how many apples"
  std::optional<Id> unknown;    // stands for `asked`, and is ?answer in the formulas
  Ids candidates;               // for the unknown
  std::string formula;
  std::string contrary;                                      // as in Item
  std::vector<std::pair<std::string, std::string>> options;  // the words and formulas around an "or"

  [[nodiscard]] bool counts() const { return asked && asked->determiner == "how many"; }
  // The formula, with a candidate as the answer.
  [[nodiscard]] std::string formula_for(const Entity& candidate) const;
};

// Adds to the story the objects and priors that the answer will need. Throws Unanswerable.
std::shared_ptr<Question> read_question(Story& story, const std::string& text);

// The question cannot be understood, or the story does not hold its answer. The message says which.
class Unanswerable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lpf::text
