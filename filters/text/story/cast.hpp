// The people, things and places of a story, and which of them a phrase means.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "filters/text/english/clause.hpp"
#include "filters/text/knowledge/knowledge.hpp"

namespace lpf::text {

using Id = std::uint32_t;
using Ids = absl::InlinedVector<Id, 2>;

// "Forty apples" are forty objects; past this they are one heap that cannot be counted.
inline constexpr int most_counted = 50;

struct Entity {
  std::string name;  // in PDDL
  std::string type;
  std::string text;                // in answers
  std::vector<std::string> nouns;  // its own, and then any others that it goes by
  std::vector<std::string> modifiers;
  std::string of;
  std::optional<Id> owner;
  std::optional<Id> whole;  // the car of "the trunk of the car"
  Gender gender = Gender::unknown;
  bool plural = false;
  bool proper = false;
  bool counted = false;   // one of several that were brought in by a number
  bool heap = false;      // too many to count
  bool declared = false;  // by the domain, so not by the problem
  bool told = false;      // the story names it
  bool placed = false;    // something has been said of where it is
  bool gone = false;
  bool worked = false;  // it has been opened, shut or switched
  // Its places and holders as told, which decide what "back" and "two of them" mean.
  std::vector<Id> stops;

  [[nodiscard]] std::optional<Id> holder() const {
    return stops.empty() ? std::nullopt : std::optional(stops.back());
  }
};

// What the place of a phrase in its clause says about it.
struct Slot {
  enum class Kind { doer, topic, thing, recipient, location, destination };
  Kind kind = Kind::thing;
  Ids taken;                                           // by the clause's other phrases
  const std::vector<Expression>* preferred = nullptr;  // types
  std::optional<Id> holder;                            // where counted things come from
  bool acquired = false;                               // counted things are likely to be new ones
  bool contrasted = false;                             // "the box" is not "the box of nails"
  bool geographic = false;                             // it is travelled to, or lies north of something
  bool every = false;                                  // "them all"
};

struct Referent {
  Ids ids;
  double weight = 1;
};

class Cast {
 public:
  explicit Cast(const Knowledge& knowledge);

  // The likeliest first. An unknown phrase brings in a new entity.
  std::vector<Referent> resolve(const Phrase& phrase, const Slot& slot);
  // Makes entities available to later pronouns.
  void mention(const Ids& ids, const Phrase& phrase, double salience);
  // Goes back to an earlier copy, except that new entities stay, with no way to name them.
  void forget_since(const Cast& earlier);
  void next_clause() { clock_ += 1; }
  void next_sentence() { clock_ += clauses_a_sentence; }
  // From now on phrases are those of a question. They add nothing to what the story has told, and the
  // next question cannot refer to them.
  void next_question();
  bool asking = false;

  // An entity that words imply without naming it, such as "home" or the bathroom of a shower.
  Id implied(const std::string& noun);
  // Gives a name to someone who was known by a noun.
  void christen(Id id, const Phrase& name);
  Id quality(const std::string& name);
  // Stands for the answer in a question.
  Id unknown(const std::string& type);
  [[nodiscard]] std::optional<Id> last_mentioned(std::initializer_list<std::string_view> types,
                                                 const Ids& except = {}) const;
  [[nodiscard]] bool goes_by(Id id, const Phrase& phrase) const;
  [[nodiscard]] std::optional<Id> named(std::string_view name) const;

  [[nodiscard]] bool is(Id id, std::string_view type) const {
    return knowledge_.is_a(entities_[id].type, type);
  }
  [[nodiscard]] Ids all(std::string_view type) const;
  [[nodiscard]] std::size_t size() const { return entities_.size(); }
  Entity& operator[](Id id) { return entities_[id]; }
  const Entity& operator[](Id id) const { return entities_[id]; }

 private:
  static constexpr double clauses_a_sentence = 5;

  struct Mention {
    Ids ids;
    std::string pronoun;
    double salience;
    double clock;
  };

  Id add(Entity entity);
  std::optional<Id> whole_of(const Phrase& part);
  Id introduce(const Phrase& phrase, const Slot& slot, std::optional<Id> owner);
  [[nodiscard]] std::string type_of(const Phrase& phrase, const Slot& slot) const;
  [[nodiscard]] Gender gender_of(const Phrase& phrase) const;
  [[nodiscard]] std::optional<Id> find(const Phrase& phrase, const Slot& slot, std::optional<Id> owner) const;
  Ids some_of(const Phrase& phrase, const Slot& slot);

  // pronouns.cpp
  std::vector<Referent> antecedents(const Phrase& pronoun, const Slot& slot);
  [[nodiscard]] double fit(const Mention& mention, const Phrase& pronoun, const Slot& slot) const;
  [[nodiscard]] Ids recent_agents() const;
  [[nodiscard]] Ids belongings(const Phrase& phrase, const Slot& slot) const;
  [[nodiscard]] Ids person_again(const Phrase& phrase, const Slot& slot) const;

  const Knowledge& knowledge_;
  std::deque<Entity> entities_;
  absl::flat_hash_map<std::string, Id> names_, qualities_;
  std::vector<Mention> mentions_;
  std::size_t told_mentions_ = 0;
  double clock_ = 0;
};

}  // namespace lpf::text
