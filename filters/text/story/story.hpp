// A text as events, each with the actions and observations that it comes to.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "filters/text/english/parser.hpp"
#include "filters/text/story/meaning.hpp"

namespace lpf::text {

struct Event {
  std::size_t sentence = 0;
  const Parse* parse = nullptr;
  Scene scene;
  Meaning meaning;
  std::string reading;  // if not empty, the event happened only where (meant READING) holds
  int day_part = 0;     // events are told in the order of this, and then of the next
  double rank = 0;

  [[nodiscard]] const Clause& clause() const { return *scene.clause; }
  [[nodiscard]] bool asserted() const {
    return clause().mood == Mood::fact || clause().mood == Mood::command;
  }
};

// How often someone in a state went next to each place: habits["tired"]["bedroom"].
using Habits = std::map<std::string, std::map<std::string, int>>;

// Something to tell the user about a sentence.
struct Note {
  std::size_t sentence;
  std::string message;
};

class Story {
 public:
  Story(const Knowledge& knowledge, const Parser& parser)
      : knowledge(knowledge), parser(parser), cast(knowledge) {}

  void read(const Sentence& sentence);

  // Gives a prior to each quality in a formula, which would otherwise be false from the start.
  void leave_open(std::string_view formula);
  // The events of the first sentences, in the order in which they happened.
  [[nodiscard]] std::vector<const Event*> chronicle(std::size_t sentence_count) const;

  const Knowledge& knowledge;
  const Parser& parser;
  Cast cast;
  std::vector<Sentence> sentences;
  std::deque<Event> events;
  std::vector<Note> notes;
  std::vector<std::vector<Weighted>> readings;  // exactly one of each list is meant
  std::set<std::pair<Id, std::string>> open_qualities;
  std::set<Id> followed;  // a question asks where they have been
  std::set<Id> sought;    // a question asks where they are

 private:
  void read_parse(const Parse& parse, const std::string& reading, Bindings& bindings);
  std::vector<Event> read_clause(const Parse& parse, const Clause& clause, Bindings& bindings,
                                 const std::string& reading);
  std::vector<std::string> add_readings(const std::vector<double>& weights);
  void introduce(Id first_new, Event& event);
  void take_note(Event& event);

  std::map<int, std::vector<std::string>> pronoun_readings_;  // in this sentence, by position
  std::vector<std::pair<std::string, Item>> pending_;         // each waits for an agent to move
  int day_part_ = INT32_MIN / 2;
};

// order.cpp: time as sentences tell it.

// When a clause happened, given when the one before it did. Later is greater.
int day_part(const Clause& clause, int last);
// For each clause, a number that sorts it among those of its sentence.
std::vector<double> clause_order(const Parse& parse);

void count_habits(const std::vector<const Event*>& events, const Cast& cast, Habits& habits);

}  // namespace lpf::text
