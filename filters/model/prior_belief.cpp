#include "filters/model/prior_belief.hpp"

namespace lpf {
namespace {

class PriorBuilder {
 public:
  PriorBuilder(const Episode& episode, Diagrams& diagrams, const Limits& limits)
      : episode_(episode), diagrams_(diagrams), limits_(limits), regressor_(diagrams) {}

  Belief build() {
    take(0);
    for (const Prior::Node& node : episode_.model().prior.nodes) add_node(node);
    take(episode_.prior_size() - 1);
    return std::move(belief_);
  }

 private:
  void attempt(absl::FunctionRef<void()> work) {
    with_room(diagrams_, regressor_, limits_, work, [&] { belief_.keep_in(diagrams_); });
  }

  void take(std::size_t position) {
    const Step& step = episode_.step(position);
    std::vector<Pick> open;
    open.reserve(step.choices.size());
    for (const Choice& choice : step.choices) open.push_back({.open = diagrams_.add_draw(choice.chances)});
    attempt([&] {
      Belief next = belief_;
      if (regressor_.take(next, step, open).zero()) episode_.refuse(position);
      belief_ = std::move(next);
    });
  }

  // A node is a latent of its own, and its table is evidence. Its step would make it a formula of all
  // its ancestors, and every formula that mentions it several times as large.
  void add_node(const Prior::Node& node) {
    const NetNode& net = node.net;
    const Draw draw = draws_.emplace_back(
        diagrams_.add_draw(net.parents.empty() ? net.rows[0] : std::vector(net.states.size(), 1.0)));
    belief_.state.resize(episode_.atoms().size());
    for (std::uint32_t state = 0; state < net.states.size(); ++state) {
      for (std::size_t row = 0; !net.parents.empty() && row < net.rows.size(); ++row) {
        attempt([&] {
          regressor_.reasoner.weigh(belief_.knowledge, cell(net, row, state), net.rows[row][state], 1);
        });
      }
      const std::optional<Fact>& fact = node.facts[state];
      if (const auto row =
              fact ? episode_.atoms().possible(fact->predicate).find(fact->arguments) : std::nullopt) {
        const Atom atom = episode_.atoms().possible_atoms(fact->predicate)[*row];
        attempt([&] { belief_.state[atom] = regressor_.reasoner.outcome(draw, state); });
      }
    }
  }

  Diagram cell(const NetNode& net, std::size_t row, std::uint32_t state) {
    Reasoner& reasoner = regressor_.reasoner;
    Diagram found = reasoner.outcome(draws_.back(), state);
    for (std::size_t i = net.parents.size(); i-- > 0;) {
      const Draw parent = draws_[net.parents[i]];
      found = reasoner.select(reasoner.outcome(parent, row % parent.values), found, 0);
      row /= parent.values;
    }
    return found;
  }

  const Episode& episode_;
  Diagrams& diagrams_;
  const Limits& limits_;
  Regressor regressor_;
  Belief belief_;
  std::vector<Draw> draws_;  // by node
};

}  // namespace

Belief prior_belief(const Episode& episode, Diagrams& diagrams, const Limits& limits) {
  return PriorBuilder(episode, diagrams, limits).build();
}

State PriorSampler::draw(Random& random) const {
  LatentDraw latents(diagrams_, random);
  for (const Component& component : belief_.knowledge) latents.follow(component);
  return latents.values(belief_.state);
}

}  // namespace lpf
