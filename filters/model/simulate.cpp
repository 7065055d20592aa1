#include "filters/model/simulate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "filters/logic/errors.hpp"
#include "filters/model/expression.hpp"
#include "filters/model/world.hpp"
#include "filters/model/writer.hpp"

namespace lpf {
namespace {

constexpr std::string_view file = "<simulated>";

class Walker {
 public:
  Walker(Episode& episode, std::uint64_t seed, const Walk& walk)
      : episode_(episode),
        domain_(*episode.model().domain),
        walk_(walk),
        random_(seed, /*stream=*/UINT64_MAX),
        state_(draw_state(episode, random_)) {
    for (std::uint32_t action = 0; action < domain_.actions.size(); ++action) {
      if (!domain_.actions[action].outcome) actions_.push_back(action);
      has_sensors_ = has_sensors_ || !domain_.actions[action].sensors.empty();
    }
    has_sensors_ = has_sensors_ || std::ranges::any_of(domain_.predicates, &Predicate::observation);
  }

  Simulation run(std::size_t steps) {
    if (walk_.observe_all) observe(fluent_atoms());
    // A constraint can rule out an outcome that a second try avoids.
    const int tries = episode_.model().constraints.empty() ? 1 : 50;
    for (int failed = 0; episode_.action_count() < steps && failed < tries;) failed = act() ? 0 : failed + 1;
    return {std::move(trace_), holds(state_, Circuit(episode_.formulas(), episode_.fluents()))};
  }

 private:
  [[nodiscard]] Expression parse(const std::string& item) const {
    return *ExpressionReader(file, item, line_).next();
  }

  void append(const std::string& item) {
    episode_.append(file, parse(item));
    trace_.append(item).append("\n");
    ++line_;
  }

  Grounder grounder() {
    Grounder now = episode_.grounder();
    now.state = &state_;
    return now;
  }

  bool act() {
    if (walk_.in_order)
      return !actions_.empty() && try_action(actions_[episode_.action_count() % actions_.size()]);
    for (std::size_t i = 0; i < actions_.size(); ++i) {
      std::swap(actions_[i], actions_[i + random_.below(actions_.size() - i)]);
      if (try_action(actions_[i])) return true;
    }
    return false;
  }

  bool try_action(std::uint32_t index) {
    const Action& action = domain_.actions[index];
    Grounder now = grounder();
    const std::optional<Tuple> arguments = random_arguments(now, action, random_);
    if (!arguments) return false;
    const std::string call = episode_.model().write(domain_.action_names[index], *arguments);
    State next = state_;
    for (const Step* step : episode_.preview(file, parse(call))) {
      if (take_step(next, *step, draw_picks(*step, random_)).zero()) return false;
    }
    state_ = std::move(next);
    append(call);
    sense(action, *arguments);
    return true;
  }

  void sense(const Action& action, const Tuple& arguments) {
    if (walk_.observe_all) return observe(fluent_atoms());
    if (action.sensors.empty() && (!has_sensors_ || !walk_.readings.empty())) read_at_random();
    Binding binding(arguments);
    for (const Sensor& sensor : action.sensors) {
      const bool truth = grounder().condition(sensor.condition, binding) == always;
      read(write_condition(episode_.model(), sensor.condition, binding), truth, sensor.accuracy);
    }
    std::vector<Atom> shown;
    for (std::uint32_t predicate = 0; predicate < domain_.predicates.size(); ++predicate) {
      if (!domain_.predicates[predicate].observation) continue;
      std::ranges::copy(episode_.atoms().possible_atoms(predicate), std::back_inserter(shown));
    }
    if (!shown.empty()) observe(shown);
  }

  void read_at_random() {
    const std::size_t count = walk_.readings.empty() ? episode_.fluents().size() : walk_.readings.size();
    if (count == 0) return;
    const std::size_t index = random_.below(count);
    const Formula formula =
        walk_.readings.empty() ? episode_.fluents()[index] : episode_.query_now(walk_.readings[index]);
    read(walk_.readings.empty() ? episode_.fluent_name(index) : walk_.readings[index],
         holds(state_, Circuit(episode_.formulas(), {&formula, 1}))[0], walk_.accuracy);
  }

  void read(const std::string& formula, bool truth, double accuracy) {
    const bool shown = (random_.uniform() < accuracy) == truth;
    append(fmt::format("(:observe {}{})", shown ? formula : "(not " + formula + ")",
                       accuracy == 1 ? "" : fmt::format(" {:.12g} {:.12g}", accuracy, 1 - accuracy)));
  }

  [[nodiscard]] std::vector<Atom> fluent_atoms() const {
    std::vector<Atom> atoms;
    for (const Formula fluent : episode_.fluents()) atoms.push_back(episode_.formulas().node(fluent).first);
    return atoms;
  }

  void observe(const std::vector<Atom>& atoms) {
    std::string item = "(:observe (and";
    for (const Atom atom : atoms) {
      const std::string name = episode_.model().write(episode_.atoms().fact(atom));
      item += atom < state_.size() && state_[atom] ? " " + name : " (not " + name + ")";
    }
    append(item + "))");
  }

  Episode& episode_;
  const Domain& domain_;
  const Walk& walk_;
  Random random_;
  State state_;
  std::vector<std::uint32_t> actions_;
  bool has_sensors_ = false;
  std::string trace_;
  std::uint32_t line_ = 1;
};

}  // namespace

Simulation simulate(Episode& episode, std::size_t steps, std::uint64_t seed, const Walk& walk) {
  try {
    return Walker(episode, seed, walk).run(steps);
  } catch (const GroundingTooLarge&) {
    throw InputError(located(
        episode.model().domain->file, {},
        fmt::format("finding an applicable action passes the limit of {} bindings", max_grounding_work)));
  }
}

}  // namespace lpf
