#include "filters/model/world.hpp"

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

PriorSampler::PriorSampler(const Episode& episode, const Limits& limits) {
  knowledge_ = prior_belief(episode, diagrams_, limits, &open_).knowledge;
}

bool PriorSampler::is_needed(const Episode& episode) {
  return !episode.step(episode.prior_size() - 1).evidence.empty();
}

std::vector<Picks> PriorSampler::draw(Random& random) const {
  LatentDraw latents(diagrams_, random);
  for (const Component& component : knowledge_) latents.follow(component);
  std::vector<Picks> picks(open_.size());
  for (std::size_t position = 0; position < open_.size(); ++position) {
    picks[position].reserve(open_[position].size());
    for (const Pick& pick : open_[position]) picks[position].push_back(latents.value(*pick.open));
  }
  return picks;
}

State draw_state(const Episode& episode, Random& random) {
  std::vector<Picks> picks;
  if (PriorSampler::is_needed(episode)) picks = PriorSampler(episode, {}).draw(random);
  State state;
  for (std::size_t position = 0; position < episode.prior_size(); ++position) {
    const Step& step = episode.step(position);
    take_step(state, step, picks.empty() ? draw_picks(step, random) : picks[position]);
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
