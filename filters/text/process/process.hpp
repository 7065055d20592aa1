// A description of a process, and what becomes of the things that take part in it.
#pragma once

#include <string>
#include <vector>

namespace lpf::text {

struct Process {
  std::vector<std::string> sentences;
  std::vector<std::string> entities;  // a name may list synonyms: "rain; drops"
};

struct EntityState {
  bool exists = false;
  std::string location;  // empty if unknown

  bool operator==(const EntityState&) const = default;
};

using History = std::vector<EntityState>;  // before the first sentence, and after each

struct LabelledProcess {
  std::string id;
  Process process;
  std::vector<History> histories;  // one for each entity
};

// The first two say how a history starts; the others are what a sentence does.
enum class Change { absent, present, none, create, move, destroy };

// What leads to `history[moment]`.
inline Change change_at(const History& history, std::size_t moment) {
  const EntityState& now = history[moment];
  if (moment == 0) return now.exists ? Change::present : Change::absent;
  const EntityState& before = history[moment - 1];
  if (now.exists != before.exists) return now.exists ? Change::create : Change::destroy;
  return now == before ? Change::none : Change::move;
}

// Whether the change gives the entity a location.
inline bool arrives(Change change) {
  return change == Change::present || change == Change::create || change == Change::move;
}

// The synonyms in an entity's name.
std::vector<std::string> synonyms(const std::string& entity);

}  // namespace lpf::text
