// A story's events as a trace, with the missing actions filled in, and the filter that follows it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "filters/methods/filter.hpp"
#include "filters/text/story/planner.hpp"
#include "filters/text/story/story.hpp"

namespace lpf::text {

struct TraceLine {
  std::string text;
  std::size_t sentence;
  bool filled = false;  // not told, but needed for what was
};

// How questions are answered. The story is always read with the default method, so that the trace
// is the same whichever answers.
struct Inference {
  Method reading;
  std::optional<Method> answering;
  FilterOptions options;
};

// A number of lines of the trace.
using Moment = std::size_t;

class Timeline {
 public:
  Timeline(const Story& story, std::shared_ptr<const Model> model, const Inference& inference);

  // Makes these the events so far. That is cheap if they only add to those before.
  void follow(const std::vector<const Event*>& events);

  [[nodiscard]] const std::vector<const Event*>& events() const { return events_; }
  [[nodiscard]] const std::vector<TraceLine>& lines() const { return lines_; }
  [[nodiscard]] const std::vector<Note>& conflicts() const { return conflicts_; }
  [[nodiscard]] Moment now() const { return lines_.size(); }
  [[nodiscard]] Moment before(const Event& event) const { return spans_.at(&event).first; }
  [[nodiscard]] Moment after(const Event& event) const { return spans_.at(&event).second; }

  // The probability that each formula held at a moment, given the whole trace.
  std::vector<double> chances(const std::vector<std::string>& formulas, Moment moment);
  // The probability that these actions could be done now, and would make the formula true.
  double chance_after(const std::vector<PlanStep>& steps, const std::string& formula);
  // Each uncertain atom of the start, with its probability before and after the story.
  struct Revision {
    std::string atom;
    double prior, posterior;
  };
  std::vector<Revision> revisions();

  // A search from the likeliest present state, for the caller to adjust and run.
  PlanRequest request(const std::string& goal);
  [[nodiscard]] const Model& model() const { return *model_; }

 private:
  void restart();
  void tell(const Event& event, const Item& item);
  bool ensure(const Event& event, const std::string& formula);
  void append(const Event& event, std::string text, bool filled = false);
  Estimate present(const std::vector<std::string>& formulas);
  double chance_given(const std::string& formula, const std::string& reading);
  std::vector<Fact> likeliest_state();

  const Story& story_;
  std::shared_ptr<const Model> model_;
  const Inference& inference_;
  std::unique_ptr<Episode> episode_;
  std::unique_ptr<Filter> filter_;
  std::vector<const Event*> events_;
  std::vector<TraceLine> lines_;
  std::vector<Note> conflicts_;
  std::map<const Event*, std::pair<Moment, Moment>> spans_;
};

}  // namespace lpf::text
