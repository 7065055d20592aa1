// Who does what to whom, and where: a clause's phrases as entities in roles. The same rules serve
// every verb; the lexicon's frames then say what each verb does with its roles.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "filters/text/story/cast.hpp"

namespace lpf::text {

// The entities of a parse's phrases, by position.
using Bindings = std::map<int, std::vector<Referent>>;

class Roles {
 public:
  // By the name that frames use: "?agent". Empty if nothing has the role.
  const Ids& operator[](std::string_view role) const;
  void set(std::string_view role, Ids ids);
  [[nodiscard]] const std::vector<std::pair<std::string, Ids>>& all() const { return roles_; }

 private:
  std::vector<std::pair<std::string, Ids>> roles_;
  Ids none_;
};

struct Scene {
  const Clause* clause = nullptr;
  Roles roles;
  std::vector<std::pair<Id, Id>> asides;               // "the table in the hall": where things are said to be
  std::vector<std::pair<std::string, Ids>> relations;  // prepositions that fill no role
  Ids setting;                                         // a location that is not the goal
  bool beside = false;                                 // the site is next to something, not in or on it
};

// The frames that a clause's verb may mean, in the order to try them, with the weights of the
// senses where WordNet chose them. An idiom such as "take a shower" comes first.
struct Senses {
  std::vector<Weighted> frames;
  bool idiom = false;
  bool listed = false;
};
Senses senses_of(const Clause& clause, const Lexicon& lexicon);

// Adds the clause's phrases that have no binding yet.
void bind_phrases(const Clause& clause, const Senses& senses, const Lexicon& lexicon, Cast& cast,
                  Bindings& bindings);

// With the likeliest referent of each phrase.
Scene stage(const Clause& clause, const Senses& senses, const Bindings& bindings, Cast& cast);

bool is_locative(std::string_view preposition);

}  // namespace lpf::text
