#include "filters/model/learning/experience.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "filters/model/formula_reader.hpp"
#include "filters/model/load.hpp"
#include "filters/model/model.hpp"
#include "filters/model/trace.hpp"

namespace lpf::learning {
namespace {

void sort_unique(std::vector<std::uint32_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

std::uint32_t number_of(Experience& experience, const Fact& fact) {
  const auto [entry, added] = experience.fact_numbers.try_emplace(fact, experience.facts.size());
  if (!added) return entry->second;
  experience.facts.push_back(fact);
  for (std::size_t i = 0; i < fact.arguments.size(); ++i) {
    experience.slots[fact.predicate][i].insert(fact.arguments[i]);
  }
  return entry->second;
}

// Gives predicates and actions that are new in the signature their place in the other lists.
void follow_signature(Experience& experience) {
  const Domain& signature = experience.signature;
  while (experience.slots.size() < signature.predicates.size()) {
    experience.slots.emplace_back(signature.predicates[experience.slots.size()].parameters.size());
  }
  experience.observed.resize(signature.predicates.size());
  experience.executions.resize(signature.actions.size());
}

class TraceReader {
 public:
  TraceReader(Experience& experience, const Observations& observations, const Source& trace)
      : experience_(experience),
        signature_(experience.signature),
        observations_(observations),
        trace_(trace),
        reader_(trace.name, signature_, signature_.vocabulary) {
    if (observations.problem) return;
    reader_.borrow = [this](const Expression& name) {
      signature_.vocabulary.object_types.emplace_back();
      return signature_.vocabulary.object_names.add(name.word);
    };
  }

  void read() {
    const std::size_t first = experience_.states.size();
    experience_.states.emplace_back();
    ExpressionReader items(trace_.name, trace_.text);
    while (const std::optional<Expression> item = next_trace_item(items, trace_.name)) {
      if (item->head() == ":observe") {
        observe(*item);
      } else {
        execute(*item);
      }
    }
    settle(std::span(experience_.states).subspan(first));
  }

 private:
  // Without a domain, the first use of a name declares it.
  template <typename Declaration>
  void declare(const Expression& use, Names& names, std::vector<Declaration>& declarations) {
    if (observations_.domain || use.head().empty() || names.add(use.head()) < declarations.size()) return;
    std::vector<Variable>& parameters = declarations.emplace_back().parameters;
    for (std::uint32_t slot = 0; slot < use.arguments().size(); ++slot) {
      parameters.push_back({fmt::format("?p{}", slot + 1), slot});
    }
    follow_signature(experience_);
  }

  Tuple arguments_of(const Expression& use) {
    Tuple objects;
    for (const Expression& argument : use.arguments()) objects.push_back(reader_.term(argument).index);
    return objects;
  }

  void execute(const Expression& item) {
    if (item.head() == "define")
      reader_.fail(item, "this is a model, not a trace; give it with --domain or --problem");
    if (item.head().empty() || item.head().starts_with(':')) {
      reader_.expected(item, "an action or (:observe ...)");
    }
    const auto open = [](const Expression& argument) { return argument.word.starts_with('?'); };
    if (item.head() == "probabilistic" || std::ranges::any_of(item.arguments(), open)) {
      ++experience_.ignored_items;
    } else {
      declare(item, signature_.action_names, signature_.actions);
      const std::uint32_t action = reader_.action(item);
      experience_.executions[action].push_back({experience_.states.size() - 1, arguments_of(item)});
    }
    experience_.states.emplace_back();
  }

  void observe(const Expression& item) {
    experience_.states.back().observed = true;
    if (item.arguments().size() != 3) {
      reader_.expect_arguments(item, 1);
      return note(item.items[1], true);
    }
    const bool may_hold = reader_.probability(item.items[2]) > 0;
    const bool may_fail = reader_.probability(item.items[3]) > 0;
    if (may_hold == may_fail) {
      ++experience_.ignored_items;
    } else {
      note(item.items[1], may_hold);
    }
  }

  void note(const Expression& formula, bool holds) {
    constexpr std::array<std::string_view, 7> compound = {"and",    "or",      "imply", "forall",
                                                          "exists", "exactly", "="};
    const std::string_view head = formula.head();
    if (head == "not") {
      reader_.expect_arguments(formula, 1);
      note(formula.items[1], !holds);
    } else if (head == (holds ? "and" : "or") || (formula.is_list() && formula.items.empty())) {
      for (const Expression& part : formula.arguments()) note(part, holds);
    } else if (std::ranges::contains(compound, head)) {
      ++experience_.ignored_items;
    } else {
      declare(formula, signature_.predicate_names, signature_.predicates);
      const Condition atom = reader_.atom(formula);
      Fact fact{atom.index};
      for (const Term term : atom.terms) fact.arguments.push_back(term.index);
      experience_.observed[fact.predicate] = true;
      State& state = experience_.states.back();
      (holds ? state.holds : state.fails).push_back(number_of(experience_, fact));
    }
  }

  // If every state lists all the atoms that the one before did, the trace is taken to list whole states:
  // an atom that joins the list later was false until then.
  void settle(std::span<State> states) const {
    bool whole = true;
    std::vector<std::uint32_t> earlier;
    for (State& state : states) {
      sort_unique(state.holds);
      sort_unique(state.fails);
      std::vector<std::uint32_t> listed;
      std::ranges::set_union(state.holds, state.fails, std::back_inserter(listed));
      whole = whole && std::ranges::includes(listed, earlier);
      earlier = std::move(listed);
    }
    for (State& state : states) {
      state.whole = state.observed && (whole || observations_.closed_world);
      if (state.whole) state.fails = std::vector<std::uint32_t>();
    }
  }

  Experience& experience_;
  Domain& signature_;
  const Observations& observations_;
  const Source& trace_;
  FormulaReader reader_;
};

void read_model(Experience& experience, const Observations& observations) {
  const auto domain = load_domain(*observations.domain);
  experience.signature = *domain;
  follow_signature(experience);
  experience.constant_count = domain->vocabulary.object_names.size();
  if (!observations.problem) return;
  const auto model = load_problem(domain, *observations.problem);
  experience.signature.vocabulary = model->vocabulary;
  for (std::uint32_t predicate = 0; predicate < model->prior.facts.size(); ++predicate) {
    const Relation& relation = model->prior.facts[predicate];
    for (std::uint32_t row = 0; row < relation.size(); ++row) {
      experience.fixed.holds.push_back(number_of(experience, {predicate, relation[row]}));
    }
  }
}

}  // namespace

Truth Experience::value(std::size_t state, const Fact& fact) const {
  const State& known = observed[fact.predicate] ? states[state] : fixed;
  if (const auto entry = fact_numbers.find(fact); entry != fact_numbers.end()) {
    if (std::ranges::binary_search(known.holds, entry->second)) return Truth::yes;
    if (std::ranges::binary_search(known.fails, entry->second)) return Truth::no;
  }
  return known.whole ? Truth::no : Truth::unknown;
}

Experience read_experience(const Observations& observations) {
  Experience experience{.signature = {.name = "learned"},
                        .fixed = {.whole = observations.problem.has_value()}};
  if (observations.domain) read_model(experience, observations);
  for (const Source& trace : observations.traces) TraceReader(experience, observations, trace).read();
  return experience;
}

}  // namespace lpf::learning
