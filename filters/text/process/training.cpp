#include "filters/text/process/training.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "filters/model/domain.hpp"
#include "filters/text/process/minimise.hpp"
#include "filters/text/process/score.hpp"

namespace lpf::text {
namespace {

// Chosen by cross-validation.
constexpr double change_stiffness = 20;
constexpr double place_stiffness = 5;
constexpr std::size_t least_uses = 3;

using Numbers = std::vector<std::uint32_t>;

struct Example {
  Numbers cues;
  std::size_t label = 0;  // the outcome; for a location, 1 if it is right
};

// Examples that are judged together: an entity's moments, or the candidates for one location.
struct Groups {
  Names cue_names;
  std::vector<std::vector<Example>> groups;

  void add(const Cues& cues, std::size_t label) {
    Example& example = groups.back().emplace_back(Example{{}, label});
    for (const std::string& cue : cues) example.cues.push_back(cue_names.add(cue));
  }

  void drop_rare_cues() {
    std::vector<std::size_t> uses(cue_names.size());
    for (const auto& group : groups) {
      for (const Example& example : group) {
        for (const std::uint32_t cue : example.cues) ++uses[cue];
      }
    }
    Names common;
    for (auto& group : groups) {
      for (Example& example : group) {
        std::erase_if(example.cues, [&](std::uint32_t cue) { return uses[cue] < least_uses; });
        for (std::uint32_t& cue : example.cues) cue = common.add(cue_names[cue]);
      }
    }
    cue_names = std::move(common);
  }
};

// The gradient needs each outcome's probability given the preconditions: the forward-backward sums.
double history_loss(std::span<const Example> moments, std::span<const double> weights,
                    std::span<double> gradient) {
  using PerPhase = std::array<double, 3>;
  constexpr std::size_t width = outcomes.size();
  std::vector<PerOutcome> chances(moments.size());
  std::vector<PerPhase> forward(moments.size() + 1);
  forward[0].fill(1);
  double loss = 0;
  for (std::size_t t = 0; t < moments.size(); ++t) {
    const std::span<double> scores = std::span(chances[t]).first(t == 0 ? starting_outcomes : width);
    for (const std::uint32_t cue : moments[t].cues) {
      for (std::size_t o = 0; o < scores.size(); ++o) scores[o] += weights[cue * width + o];
    }
    normalise(scores);
    double total = 0;
    for (std::size_t o = 0; o < width; ++o) total += forward[t][outcomes[o].from] * chances[t][o];
    for (std::size_t o = 0; o < width; ++o) {
      chances[t][o] /= total;
      forward[t + 1][outcomes[o].to] += forward[t][outcomes[o].from] * chances[t][o];
    }
    loss -= std::log(chances[t][moments[t].label]);
  }
  PerPhase backward{1, 1, 1};
  for (std::size_t t = moments.size(); t-- > 0;) {
    PerPhase earlier{};
    PerOutcome error{};
    for (std::size_t o = 0; o < width; ++o) {
      const double onwards = chances[t][o] * backward[outcomes[o].to];
      earlier[outcomes[o].from] += onwards;
      error[o] = forward[t][outcomes[o].from] * onwards - (o == moments[t].label ? 1 : 0);
    }
    for (const std::uint32_t cue : moments[t].cues) {
      for (std::size_t o = 0; o < width; ++o) gradient[cue * width + o] += error[o];
    }
    backward = earlier;
  }
  return loss;
}

// Any of the phrases that name the right place may be the one that gives it away.
double place_loss(std::span<const Example> candidates, std::span<const double> weights,
                  std::span<double> gradient) {
  std::vector<double> chances;
  for (const Example& candidate : candidates) {
    double& score = chances.emplace_back();
    for (const std::uint32_t cue : candidate.cues) score += weights[cue];
  }
  normalise(chances);
  double right = 0;
  for (std::size_t c = 0; c < candidates.size(); ++c) right += candidates[c].label == 1 ? chances[c] : 0;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    const double error = chances[c] - (candidates[c].label == 1 ? chances[c] / right : 0);
    for (const std::uint32_t cue : candidates[c].cues) gradient[cue] += error;
  }
  return -std::log(right);
}

// Rounded, so that the weights in memory are those that a file would hold.
template <typename GroupLoss>
std::vector<double> fit(Groups& data, std::size_t width, double stiffness, GroupLoss group_loss) {
  data.drop_rare_cues();
  const auto loss = [&](std::span<const double> weights, std::span<double> gradient) {
    double sum = 0;
    for (const auto& group : data.groups) sum += group_loss(group, weights, gradient);
    return sum;
  };
  std::vector<double> weights = minimise(loss, data.cue_names.size() * width, stiffness);
  for (double& weight : weights) weight = std::round(weight * 100) / 100 + 0.0;  // the sum turns -0 into 0
  return weights;
}

void add_history(const Reading& reading, std::size_t entity, const History& history, Groups& changes) {
  changes.groups.emplace_back();
  Phase phase = history[0].exists ? present : unmade;
  for (std::size_t moment = 0; moment < history.size(); ++moment) {
    const Change change = moment == 0 ? Change::none : change_at(history, moment);
    const auto* const outcome = std::ranges::find_if(
        outcomes, [&](const Outcome& o) { return o.change == change && o.from == phase; });
    changes.add(change_cues(reading, entity, moment), outcome - outcomes.begin());
    phase = outcome->to;
  }
}

void add_places(const Reading& reading, std::size_t entity, const History& history, Groups& places) {
  for (std::size_t moment = 0; moment < history.size(); ++moment) {
    const Change change = change_at(history, moment);
    if (!arrives(change)) continue;
    const std::string wanted = normal_place(history[moment].location);
    places.groups.emplace_back();
    for (const Candidate& candidate : place_candidates(reading, entity, moment, change)) {
      places.add(candidate.cues, normal_place(candidate.location) == wanted ? 1 : 0);
    }
    if (!std::ranges::contains(places.groups.back(), 1, &Example::label)) places.groups.pop_back();
  }
}

}  // namespace

OutcomeWeights learn_weights(std::span<const LabelledProcess> stories, const Parser& parser,
                             const WordNet& wordnet) {
  Groups changes;
  Groups places;
  for (const LabelledProcess& story : stories) {
    const Reading reading = read_process(story.process, parser, wordnet);
    for (std::size_t entity = 0; entity < story.histories.size(); ++entity) {
      add_history(reading, entity, story.histories[entity], changes);
      add_places(reading, entity, story.histories[entity], places);
    }
  }
  // Most cues end up with next to no weight, and leaving them out keeps the file small.
  const auto matters = [](double weight) { return std::abs(weight) > 0.025; };
  OutcomeWeights learned;
  const std::vector<double> of_changes = fit(changes, outcomes.size(), change_stiffness, history_loss);
  for (std::uint32_t cue = 0; cue < changes.cue_names.size(); ++cue) {
    const auto row = std::span(of_changes).subspan(cue * outcomes.size(), outcomes.size());
    if (std::ranges::any_of(row, matters))
      std::ranges::copy(row, learned.changes[changes.cue_names[cue]].begin());
  }
  const std::vector<double> of_places = fit(places, 1, place_stiffness, place_loss);
  for (std::uint32_t cue = 0; cue < places.cue_names.size(); ++cue) {
    if (matters(of_places[cue])) learned.places[places.cue_names[cue]] = of_places[cue];
  }
  return learned;
}

std::string tabulate_verbs(std::span<const LabelledProcess> stories, const Parser& parser,
                           const WordNet& wordnet) {
  constexpr std::size_t least_cases = 10;
  std::map<std::string, std::vector<Change>> seen;
  for (const LabelledProcess& story : stories) {
    const Reading reading = read_process(story.process, parser, wordnet);
    for (std::size_t entity = 0; entity < story.histories.size(); ++entity) {
      for (std::size_t s = 0; s < reading.sentences.size(); ++s) {
        const std::vector<Mention>& mentions = reading.participants[entity].mentions[s];
        if (mentions.empty()) continue;
        for (const Role& role : reading.roles(s, mentions[0])) {
          seen[reading.sentences[s][role.verb].lemma + '\t' + role.name].push_back(
              change_at(story.histories[entity], s + 1));
        }
      }
    }
  }
  std::string table = "# verb\trole\tcases\tnone\tcreate\tmove\tdestroy\n";
  for (const auto& [key, changes] : seen) {
    if (changes.size() < least_cases) continue;
    table += fmt::format("# {}\t{}", key, changes.size());
    for (const Change change : {Change::none, Change::create, Change::move, Change::destroy}) {
      table += fmt::format("\t{:.2f}", static_cast<double>(std::ranges::count(changes, change)) /
                                           static_cast<double>(changes.size()));
    }
    table += '\n';
  }
  return table;
}

}  // namespace lpf::text
