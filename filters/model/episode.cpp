#include "filters/model/episode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "filters/logic/errors.hpp"
#include "filters/model/formula_reader.hpp"
#include "filters/model/item_steps.hpp"
#include "filters/model/prior_steps.hpp"

namespace lpf {
namespace {

constexpr std::size_t max_ground_size = 200'000'000;

[[noreturn]] void refuse_size(std::string_view file, Place place, std::string_view what) {
  throw InputError(located(
      file, place,
      fmt::format("'{}' grounds past the limit of {} bindings and formulas", what, max_grounding_work)));
}

}  // namespace

Episode::Episode(std::shared_ptr<const Model> model)
    : model_(std::move(model)), atoms_(model_->domain->predicates.size()) {
  items_.push_back({.text = ":init"});
  files_.emplace_back(0, model_->file);
  Grounder prior = grounder();
  try {
    ground_prior(prior, [&](Step step) {
      log_.push_back({static_cast<std::uint32_t>(steps_.size()), model_->init_place});
      keep(std::move(step));
    });
  } catch (const GroundingTooLarge&) {
    refuse_size(model_->file, model_->init_place, ":init");
  }
  item_of_step_.resize(steps_.size(), 0);
  prior_size_ = log_.size();
}

Grounder Episode::grounder() {
  return {*model_, atoms_, formulas_};
}

void Episode::keep(Step step) {
  for (const auto& [atom, value] : step.updates) {
    if (value == never || !atoms_.allow(atom)) continue;
    if (!model_->domain->predicates[atoms_.fact(atom).predicate].observation)
      fluents_.push_back(formulas_.atom(atom));
  }
  ground_size_ += step.circuit.gates.size() + step.circuit.wires.size();
  steps_.push_back(std::move(step));
}

Episode::Item Episode::ground_with(Grounder& fresh, const TraceItem& read) {
  Item item{.action = !read.calls.empty(), .first_step = static_cast<std::uint32_t>(steps_.size())};
  std::vector<std::vector<Outcome>> choices;
  const auto take = [&](Step step) {
    for (std::size_t i = item.possible_counts.size(); i < fresh.consulted().size(); ++i) {
      item.possible_counts.emplace_back(fresh.consulted()[i], atoms_.possible(fresh.consulted()[i]).size());
    }
    ++item.step_count;
    keep(std::move(step));
  };
  ground_item(fresh, read, take, recording_ ? &choices : nullptr);
  for (const std::vector<Outcome>& outcomes : choices) {
    Turn& turn = turns_.emplace_back(Turn{.action = action_count_ + 1});
    for (const auto& [name, happened] : outcomes) {
      turn.names.push_back(name);
      turn.happened.push_back(happened);
    }
  }
  return item;
}

// An item that keeps going stale is grounded for good, as soon as that takes no more work than the
// repeats have. Otherwise a long trace would keep a copy of it for each atom that it brings to life.
Episode::Item Episode::ground_again(const TraceItem& read, const Item& stale) {
  constexpr std::size_t least_work = 10'000;
  if (stale.work > least_work && stale.repeats > 2 && std::has_single_bit(stale.repeats)) {
    Grounder lasting = grounder();
    lasting.lasting = true;
    lasting.work = max_grounding_work - std::min(stale.work, max_grounding_work);
    try {
      return ground_with(lasting, read);
    } catch (const GroundingTooLarge&) {  // NOLINT(bugprone-empty-catch): the usual way follows
    }
  }
  Grounder fresh = grounder();
  Item item = ground_with(fresh, read);
  item.repeats = stale.repeats + 1;
  item.work = stale.work + fresh.work;
  return item;
}

const Episode::Item& Episode::ground(std::string_view file, const Expression& expression) {
  std::string text = expression.text();
  Item item;
  if (const auto known = item_numbers_.find(text); known != item_numbers_.end() && !recording_) {
    const auto current = [&](const auto& count) {
      return atoms_.possible(count.first).size() == count.second;
    };
    if (std::ranges::all_of(items_[known->second].possible_counts, current)) return items_[known->second];
    item = items_[known->second];
  }
  const std::size_t first_turn = turns_.size();
  try {
    item = ground_again(read_trace_item(*model_, file, expression), item);
  } catch (const GroundingTooLarge&) {
    refuse_size(file, expression.place, expression.text(70));
  }
  item.text = text.size() <= 70 ? text : expression.text(70);
  for (Turn& turn : std::span(turns_).subspan(first_turn)) turn.item = item.text;
  if (ground_size_ > max_ground_size) {
    throw InputError(located(file, expression.place,
                             fmt::format("'{}' takes the ground trace past the limit of {} gates and wires",
                                         item.text, max_ground_size)));
  }
  item_of_step_.resize(steps_.size(), items_.size());
  item_numbers_[std::move(text)] = items_.size();
  return items_.emplace_back(std::move(item));
}

std::vector<const Step*> Episode::preview(std::string_view file, const Expression& item) {
  const Item& ground_item = ground(file, item);
  std::vector<const Step*> steps(ground_item.step_count);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = &steps_[ground_item.first_step + i];
  return steps;
}

void Episode::append(std::string_view file, const Expression& item) {
  const Item& ground_item = ground(file, item);
  if (files_.back().second != file) files_.emplace_back(log_.size(), file);
  for (std::uint32_t i = 0; i < ground_item.step_count; ++i)
    log_.push_back({ground_item.first_step + i, item.place});
  if (ground_item.action) ++action_count_;
}

void Episode::append(const Source& trace) {
  ExpressionReader reader(trace.name, trace.text);
  while (const auto item = next_trace_item(reader, trace.name)) append(trace.name, *item);
}

Formula Episode::ground_query(std::string_view text, bool lasting) {
  const Source source{"<query>", std::string(text)};
  const std::vector<Expression> expressions = read_expressions(source);
  if (expressions.size() != 1) {
    throw InputError(located(
        source.name, {}, fmt::format("expected one formula in parentheses, found '{}'", text.substr(0, 60))));
  }
  const Condition condition =
      FormulaReader(source.name, *model_->domain, model_->vocabulary).condition(expressions[0]);
  Grounder fresh = grounder();
  fresh.lasting = lasting;
  Binding none;
  try {
    return fresh.condition(condition, none);
  } catch (const GroundingTooLarge&) {
    refuse_size(source.name, {}, expressions[0].text(70));
  }
}

Formula Episode::query(std::string_view text) {
  return ground_query(text, true);
}

Formula Episode::query_now(std::string_view text) {
  return ground_query(text, false);
}

std::vector<Formula> Episode::remember(const std::vector<Formula>& formulas) {
  Step step;
  std::vector<Formula> copies = formulas;
  for (Formula& copy : copies) {
    if (copy.constant()) continue;
    step.updates.push_back({atoms_.add_hidden(), copy});
    copy = formulas_.atom(step.updates.back().atom);
  }
  step.compile(formulas_);
  log_.push_back({static_cast<std::uint32_t>(steps_.size()), log_.back().place});
  steps_.push_back(std::move(step));
  item_of_step_.resize(steps_.size(), 0);
  return copies;
}

std::string Episode::fluent_name(std::size_t fluent) const {
  return model_->write(atoms_.fact(formulas_.node(fluents_[fluent]).first));
}

bool Episode::starts_action(std::size_t position) const {
  const Item& item = items_[item_of_step_[step_number(position)]];
  return item.action && item.first_step == step_number(position);
}

std::string Episode::at(std::size_t position, std::string_view message) const {
  const auto later =
      std::ranges::upper_bound(files_, position, {}, [](const auto& file) { return file.first; });
  return located(std::prev(later)->second, log_[position].place, message);
}

void Episode::refuse(std::size_t position) const {
  if (position < prior_size_)
    throw InputError(at(position, "no state satisfies ':init' and the constraints together"));
  const Item& item = items_[item_of_step_[step_number(position)]];
  std::string_view reason = "it contradicts the model and the items before it";
  if (item.action)
    reason = starts_action(position) ? "its precondition cannot hold" : "it breaks a constraint";
  throw ImpossibleTrace(at(position, fmt::format("{} has probability 0: {}", item.text, reason)));
}

}  // namespace lpf
