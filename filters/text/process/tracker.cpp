#include "filters/text/process/tracker.hpp"

#include <fmt/core.h>

#include "filters/logic/errors.hpp"
#include "filters/text/shipped.hpp"

namespace lpf::text {
namespace {

// Whether the entity is present, whether it has just arrived, and then whether at each of the places.
std::vector<Formula> questions(Episode& episode, const std::string& entity,
                               const Translation::Moment& moment) {
  std::vector<Formula> formulas{episode.query(fmt::format("(present {})", entity)),
                                episode.query(fmt::format("(arrived {})", entity))};
  for (const Translation::Place& place : moment.places) {
    formulas.push_back(episode.query(fmt::format("(and (arrived {0}) (at {0} {1}))", entity, place.object)));
  }
  return formulas;
}

// The location changes only when a move is likelier than not. The likeliest location by itself would
// flicker whenever two places are nearly tied.
EntityState decide(std::span<const double> answers, const Translation::Moment& moment,
                   const EntityState& before) {
  if (answers[0] <= 0.5) return {};
  if (before.exists && answers[1] <= 0.5) return before;
  const std::span<const double> at = answers.subspan(2, moment.places.size());
  return {true, moment.places[std::ranges::max_element(at) - at.begin()].location};
}

// No step touches two entities, so each is filtered by itself.
History follow(Episode episode, const Translation::Thread& thread, const Method& method,
               const FilterOptions& options) {
  std::vector<Formula> remembered;
  std::vector<std::size_t> starts;
  for (const Translation::Moment& moment : thread.moments) {
    episode.append({fmt::format("<sentence {} for {}>", starts.size(), thread.object), moment.step});
    starts.push_back(remembered.size());
    for (const Formula formula : episode.remember(questions(episode, thread.object, moment))) {
      remembered.push_back(formula);
    }
  }
  const std::vector<double> answers = run_filter(method, episode, remembered, options).probabilities;
  History history;
  for (std::size_t m = 0; m < starts.size(); ++m) {
    history.push_back(decide(std::span(answers).subspan(starts[m]), thread.moments[m],
                             m == 0 ? EntityState() : history.back()));
  }
  return history;
}

}  // namespace

Tracker::Tracker(const Parser& parser, const WordNet& wordnet, OutcomeWeights weights)
    : parser_(parser),
      wordnet_(wordnet),
      weights_(std::move(weights)),
      domain_(load_domain(shipped("process.pddl"))) {}

Tracking Tracker::track(const Process& process, const Method& method, const FilterOptions& options) const {
  if (process.sentences.empty()) throw InputError("a process needs at least one sentence");
  if (process.sentences.size() > max_process_sentences || process.entities.size() > max_process_entities) {
    throw InputError(fmt::format("a process of {} sentences and {} entities is past the limit of {} and {}",
                                 process.sentences.size(), process.entities.size(), max_process_sentences,
                                 max_process_entities));
  }
  Tracking tracking{read_process(process, parser_, wordnet_)};
  tracking.translation = translate(process, tracking.reading, weights_);
  const Episode start(load_problem(domain_, {"problem", tracking.translation.problem}));
  for (const Translation::Thread& thread : tracking.translation.threads) {
    tracking.histories.push_back(follow(start, thread, method, options));
  }
  return tracking;
}

}  // namespace lpf::text
