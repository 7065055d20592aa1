#include "filters/text/story/timeline.hpp"

#include <fmt/core.h>

#include <cmath>

#include "filters/logic/errors.hpp"
#include "filters/model/formula_reader.hpp"
#include "filters/text/english/words.hpp"
#include "filters/text/story/priors.hpp"

namespace lpf::text {
namespace {

// What is less likely than this is better explained by an action that went unsaid.
constexpr double surprising = 0.04;
constexpr double impossible = 1e-12;

std::string under(const std::string& reading, const std::string& formula) {
  return reading.empty() ? formula : fmt::format("(imply (meant {}) {})", reading, formula);
}

// "(go john work)" as "(go-if-meant READING john work)"
std::string call_under(const std::string& reading, std::string call) {
  return reading.empty() ? call
                         : call.insert(call.find_first_of(" )"), fmt::format("{} {}", if_meant, reading));
}

std::vector<Formula> ground_now(Episode& episode, const std::vector<std::string>& formulas) {
  std::vector<Formula> ground;
  ground.reserve(formulas.size());
  for (const std::string& formula : formulas) ground.push_back(episode.query_now(formula));
  return ground;
}

}  // namespace

Timeline::Timeline(const Story& story, std::shared_ptr<const Model> model, const Inference& inference)
    : story_(story), model_(std::move(model)), inference_(inference) {
  restart();
}

void Timeline::restart() {
  filter_.reset();
  episode_ = std::make_unique<Episode>(model_);
  filter_ = inference_.reading.make(*episode_, {.limits = inference_.options.limits});
  events_.clear();
  lines_.clear();
  conflicts_.clear();
}

void Timeline::follow(const std::vector<const Event*>& events) {
  if (std::ranges::mismatch(events_, events).in1 != events_.end()) restart();
  for (std::size_t i = events_.size(); i < events.size(); ++i) {
    const Event& event = *events_.emplace_back(events[i]);
    const Moment start = now();
    for (const Item& item : event.meaning.items) tell(event, item);
    spans_[&event] = {start, now()};
  }
}

void Timeline::append(const Event& event, std::string text, bool filled) {
  episode_->append(Source{"<story>", text});
  lines_.push_back({std::move(text), event.sentence, filled});
}

Estimate Timeline::present(const std::vector<std::string>& formulas) {
  const std::vector<Formula> ground = ground_now(*episode_, formulas);
  filter_->advance();
  return filter_->estimate(ground);
}

double Timeline::chance_given(const std::string& formula, const std::string& reading) {
  if (reading.empty()) return present({formula}).probabilities[0];
  const std::string meant = call_text("meant", {reading});
  const std::vector<double> chances =
      present({fmt::format("(and {} {})", meant, formula), meant}).probabilities;
  return chances[1] < impossible ? 1 : chances[0] / chances[1];
}

void Timeline::tell(const Event& event, const Item& item) {
  const std::string& reading = event.reading;
  const auto observe = [&](const std::string& formula) {
    append(event, "(:observe " + under(reading, formula) + ')');
  };
  if (item.kind == Item::Kind::presumption) {
    // Under one reading only, it would count against that reading for no good cause.
    if (reading.empty() && chance_given(item.formula, reading) >= surprising / 2) observe(item.formula);
  } else if (item.kind == Item::Kind::observation) {
    if (!item.wider.empty() && chance_given(item.wider, reading) > 1 - surprising) return observe(item.wider);
    if (ensure(event, item.formula)) observe(item.formula);
  } else if (const std::string needs = story_.knowledge.precondition(item.action, item.arguments);
             needs.empty() || ensure(event, needs)) {
    std::vector<Weighted> calls = item.variants;
    if (calls.empty()) calls.push_back({call_text(item.action, item.arguments)});
    for (Weighted& call : calls) call.name = call_under(reading, std::move(call.name));
    append(event, choice_text(calls));
  }
}

// Fills in what it takes for the formula to be likely. False if it cannot hold at all.
bool Timeline::ensure(const Event& event, const std::string& formula) {
  const std::string& reading = event.reading;
  if (chance_given(formula, reading) >= surprising) return true;
  const PlanRequest wanted = request(formula);
  if (const std::optional<Plan> plan = find_plan(*model_, wanted); plan && !plan->steps.empty()) {
    for (const PlanStep& step : plan->steps) {
      const std::string needs = story_.knowledge.precondition(step.action, step.arguments);
      if (!needs.empty() && chance_given(needs, reading) < impossible) break;
      append(event, call_under(reading, call_text(step.action, step.arguments)), true);
    }
    // A reading that needs something unsaid is the less likely for it, unless that is only to have
    // a thing of which nothing was known.
    const PlanStep& first = plan->steps[0];
    const auto concerns = [&](const Fact& fact) {
      return contains(fact.arguments, model_->vocabulary.object_names.find(first.arguments.back()));
    };
    const bool costless =
        plan->steps.size() == 1 && first.action == "take" && std::ranges::none_of(wanted.state, concerns);
    if (!reading.empty() && !costless)
      append(event, fmt::format("(:observe (meant {}) {:.3g} 1)", reading, plan->chance), true);
  }
  if (present({under(reading, formula)}).probabilities[0] > impossible) return true;
  conflicts_.push_back({event.sentence, fmt::format("'{}' conflicts with the story so far, and was left out",
                                                    event.clause().text)});
  return false;
}

// Each thing is at its likeliest place, and any other atom holds if that is likelier than not.
std::vector<Fact> Timeline::likeliest_state() {
  filter_->advance();
  const std::vector<Formula> fluents = episode_->fluents();
  const std::vector<double> chances = filter_->estimate(fluents).probabilities;
  const auto at = model_->domain->predicate_names.find("at");
  std::vector<Fact> state;
  std::map<Object, std::pair<double, Fact>> places;
  for (std::size_t i = 0; i < fluents.size(); ++i) {
    const Fact& fact = episode_->atoms().fact(episode_->formulas().node(fluents[i]).first);
    if (fact.predicate != at || fact.arguments.empty()) {
      if (chances[i] > 0.5) state.push_back(fact);
    } else if (auto& best = places[fact.arguments[0]]; chances[i] > best.first + impossible) {
      best = {chances[i], fact};
    }
  }
  for (const auto& [thing, best] : places) {
    if (best.first > 0) state.push_back(best.second);
  }
  return state;
}

PlanRequest Timeline::request(const std::string& goal) {
  PlanRequest request{.state = likeliest_state(), .actions = story_.knowledge.lexicon.unsaid()};
  request.goal = FormulaReader("<story>", *model_->domain, model_->vocabulary)
                     .condition(read_expressions({"<story>", goal}).at(0));
  std::vector<Object>& objects = request.objects;
  collect_objects(request.goal, objects);
  // Of two who must meet, the one who was heard of longer ago is the likelier to have moved.
  const Names& names = model_->vocabulary.object_names;
  std::map<Object, std::size_t> last_heard;
  for (const Object object : objects) {
    std::size_t& line = last_heard[object] = lines_.size();
    while (line > 0 && !contains(split(lines_[line - 1].text, "() "), names[object])) --line;
  }
  std::ranges::stable_sort(objects, {}, [&](Object object) { return last_heard[object]; });
  const auto add = [&](std::optional<Object> object) {
    if (object && !contains(objects, *object)) objects.push_back(*object);
  };
  add(names.find("elsewhere"));
  const auto at = model_->domain->predicate_names.find("at");
  const auto holds = model_->domain->predicate_names.find("holds");
  for (const Fact& fact : request.state) {
    if (fact.arguments.size() != 2) continue;
    if (fact.predicate == at && last_heard.contains(fact.arguments[0])) add(fact.arguments[1]);
    if (fact.predicate == holds && last_heard.contains(fact.arguments[1])) add(fact.arguments[0]);
  }
  for (const std::string& name : story_.knowledge.own_objects) add(names.find(name));
  return request;
}

std::vector<double> Timeline::chances(const std::vector<std::string>& formulas, Moment moment) {
  if (moment == now() && (!inference_.answering || inference_.answering->name == inference_.reading.name)) {
    // An exact result is the same whatever the seed, so the trace need not be gone over again.
    Estimate estimate = present(formulas);
    if (estimate.exact || !inference_.answering) return std::move(estimate.probabilities);
  }
  Episode episode(model_);
  const auto replay = [&](Moment from, Moment to) {
    for (Moment line = from; line < to; ++line) episode.append(Source{"<story>", lines_[line].text});
  };
  replay(0, moment);
  const std::vector<Formula> kept = episode.remember(ground_now(episode, formulas));
  replay(moment, now());
  return run_filter(inference_.answering.value_or(inference_.reading), episode, kept, inference_.options)
      .probabilities;
}

double Timeline::chance_after(const std::vector<PlanStep>& steps, const std::string& formula) {
  const auto evidence = [&](const Episode& episode) {
    return run_filter(inference_.reading, episode, {}).log_evidence;
  };
  Episode episode = *episode_;
  for (const PlanStep& step : steps) episode.append(Source{"<plan>", call_text(step.action, step.arguments)});
  episode.append(Source{"<plan>", "(:observe " + formula + ')'});
  try {
    return std::exp(evidence(episode) - evidence(*episode_));
  } catch (const ImpossibleTrace&) {
    return 0;
  }
}

std::vector<Timeline::Revision> Timeline::revisions() {
  const Episode start(model_);
  std::vector<std::string> atoms;
  atoms.reserve(start.fluents().size());
  for (std::size_t i = 0; i < start.fluents().size(); ++i) atoms.push_back(start.fluent_name(i));
  const std::vector<double> priors = run_filter(inference_.reading, start, start.fluents()).probabilities;
  const std::vector<double> posteriors = chances(atoms, 0);
  std::vector<Revision> found;
  found.reserve(atoms.size());
  for (std::size_t i = 0; i < atoms.size(); ++i) found.push_back({atoms[i], priors[i], posteriors[i]});
  return found;
}

}  // namespace lpf::text
