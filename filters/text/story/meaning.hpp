// What a scene comes to in the domain: actions and observations.
#pragma once

#include <string>
#include <vector>

#include "filters/text/story/roles.hpp"

namespace lpf::text {

struct Item {
  enum class Kind {
    action,
    observation,  // it holds, and if the state says otherwise then something went unsaid
    presumption,  // it holds unless the state says otherwise
  };
  Kind kind = Kind::action;
  std::string action;
  std::vector<std::string> arguments;
  std::vector<Weighted> variants;  // whole calls, one of which is the action
  std::string formula;
  std::string wider;     // a formula that says the same less strictly: in a room of the house
  std::string contrary;  // where not knowing the formula does not rule it out, what does
  bool later = false;    // it comes before its agent's next move
};

struct Meaning {
  std::string frame;  // empty if nothing is known of the verb
  std::vector<Item> items;
  double weight = 1;
};

class Interpreter {
 public:
  Interpreter(const Knowledge& knowledge, Cast& cast) : knowledge_(knowledge), cast_(cast) {}

  // One meaning, or several if the verb's senses differ in what they do.
  std::vector<Meaning> meanings(const Scene& scene, const Senses& senses);

  // That a thing is at a place, or held by a thing; or that a place is within another.
  [[nodiscard]] Item located(Id figure, Id ground, bool negated = false) const;
  [[nodiscard]] std::string has_quality(Id id, const Quality& quality);

 private:
  // The state of trying one way of a frame.
  struct Attempt {
    const Clause* clause;
    std::vector<Item> items;
    bool used_site = false;
    int depth = 0;
  };

  // frames.cpp
  std::optional<Meaning> by_frame(const Scene& scene, const std::string& frame);
  bool apply_frame(const std::string& frame, const Roles& roles, Attempt& attempt);
  bool apply_way(std::span<const Expression> steps, const Roles& roles, Attempt& attempt);
  bool apply_step(const Expression& step, const Roles& roles, Attempt& attempt);
  bool apply_call(const Expression& call, const Roles& roles, Attempt& attempt);
  bool apply_formula(const Expression& step, const Roles& roles, Attempt& attempt);
  Ids argument(const Expression& word, const Roles& roles, Attempt& attempt);
  void refine(Item& item, const Roles& roles, const Clause& clause) const;
  void set_scene(const Scene& scene, bool site_used, std::vector<Item>& items) const;

  // properties.cpp
  Meaning property(const Scene& scene);
  void describe(const Scene& scene, Id subject, std::vector<Item>& items);
  void locate(const Scene& scene, Id subject, std::vector<Item>& items);
  bool relate(const Scene& scene, Id subject, std::vector<Item>& items);
  void compare(Id greater, Id lesser, const std::string& scale, bool negated, std::vector<Item>& items);
  void qualify(Id id, const Quality& quality, bool changes, std::vector<Item>& items);
  void add_results(const Scene& scene, std::vector<Item>& items);

  const Knowledge& knowledge_;
  Cast& cast_;
};

// "(go john work)"
std::string call_text(std::string_view action, const std::vector<std::string>& arguments);

Item observation(std::string formula, bool negated = false);

}  // namespace lpf::text
