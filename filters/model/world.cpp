#include "filters/model/world.hpp"

#include "filters/model/prior_belief.hpp"

namespace lpf {

Picks draw_picks(const Step& step, Random& random) {
  Picks picks;
  picks.reserve(step.choices.size());
  for (const Choice& choice : step.choices) picks.push_back(random.pick(choice.chances));
  return picks;
}

std::vector<bool> holds(const State& state, const Circuit& circuit) {
  return circuit.evaluate(
      [&](const Formulas::Node& gate) { return gate.first < state.size() && state[gate.first]; });
}

Weight take_step(State& state, const Step& step, const Picks& picks) {
  const std::vector<bool> values = step.circuit.evaluate([&](const Formulas::Node& gate) {
    return gate.kind == Formulas::Kind::outcome ? picks[gate.first] == gate.second
                                                : gate.first < state.size() && state[gate.first];
  });
  Weight likelihood(1);
  std::size_t output = 0;
  for (const Evidence& evidence : step.evidence)
    likelihood *= Weight(values[output++] ? evidence.if_true : evidence.if_false);
  for (const Update& update : step.updates) {
    if (update.atom >= state.size()) state.resize(update.atom + 1);
    state[update.atom] = values[output++];
  }
  return likelihood;
}

State draw_state(const Episode& episode, Random& random) {
  if (PriorSampler::is_needed(episode)) return PriorSampler(episode, {}).draw(random);
  State state;
  for (std::size_t position = 0; position < episode.prior_size(); ++position) {
    take_step(state, episode.step(position), draw_picks(episode.step(position), random));
  }
  return state;
}

std::optional<Tuple> random_arguments(Grounder& grounder, const Action& action, Random& random) {
  std::vector<Guard> guards;
  collect_guards(action.precondition, true, guards);
  std::optional<Tuple> found;
  Binding binding;
  grounder.shuffle = &random;
  grounder.each(action.parameters, guards, binding, [&] {
    if (grounder.condition(action.precondition, binding) != always) return true;
    found.emplace(binding.objects().begin(), binding.objects().begin() + action.parameters.size());
    return false;
  });
  grounder.shuffle = nullptr;
  return found;
}

}  // namespace lpf
