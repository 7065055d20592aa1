// Answers a question by putting formulas to the story's filter.
#pragma once

#include <string>
#include <vector>

#include "filters/text/questions/question.hpp"
#include "filters/text/story/timeline.hpp"

namespace lpf::text {

struct Answer {
  std::string text;
  double probability = 0;
};

using Answers = std::vector<Answer>;

class Answerer {
 public:
  Answerer(const Story& story, Timeline& timeline, const Habits& habits)
      : story_(story), cast_(story.cast), timeline_(timeline), habits_(habits) {}

  // The most probable first. Throws Unanswerable.
  Answers answer(const Question& question);

 private:
  // An event that a question may be about, with its roles as the question sees them.
  struct Match {
    const Event* event;
    Roles roles;
  };

  // states.cpp
  Answers whether(const Question& question, Moment moment);
  Answers which(const Question& question, Moment moment);
  Answers how_many(const std::vector<std::string>& formulas, Moment moment);
  Answers what_like(const Question& question, Moment moment);
  void require_told(const Question& question) const;

  // places.cpp
  Answers where(const Question& question);
  Answers where_is(Id thing, Moment moment);
  Answers where_first(Id thing);
  Answers where_before(Id thing, Id place);
  std::string address(Id holder, const std::string& given, Moment moment);

  // events.cpp
  Moment moment_of(const Question& question);
  const Event& anchor(const Question& question);
  std::vector<Match> matches(const Question& question);
  [[nodiscard]] std::optional<Roles> agree(const Question& question, const Event& event, int leniency) const;
  double chance_of(const Event& event);
  Answers about_event(const Question& question);
  Answers who_or_what(const Question& question, const std::vector<Match>& found);
  Answers where_done(const Match& match);
  Answers how_done(const Match& match);

  // reasons.cpp
  Answers why(const Question& question);
  Answers diagnosis();
  Answers motives(Id agent, Moment moment);
  Answers destinations(Id agent);
  Answers how_to(const Question& question);
  Answers route(const Question& question);

  double chance(const std::string& formula, Moment moment) { return timeline_.chances({formula}, moment)[0]; }
  [[nodiscard]] const std::string& name(Id id) const { return cast_[id].name; }
  [[nodiscard]] std::string listed(const Ids& ids) const;

  const Story& story_;
  const Cast& cast_;
  Timeline& timeline_;
  const Habits& habits_;  // of earlier stories
};

Answers yes_or_no(double chance);

}  // namespace lpf::text
