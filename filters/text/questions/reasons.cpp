// Why something happened, and how to bring something about.
#include <fmt/format.h>

#include <ranges>

#include "filters/text/english/words.hpp"
#include "filters/text/questions/answerer.hpp"

namespace lpf::text {
namespace {

constexpr double least_revision = 0.05;
constexpr double chance_of_guess = 0.5;
constexpr std::size_t longest_advice = 8;

// "(already-installed notes)" as "already installed notes"
std::string in_words(std::string_view call) {
  return fmt::format("{}", fmt::join(split(call, "()- "), " "));
}

std::string retold(const Clause& clause) {
  if (clause.verb == "be" && !clause.adjectives.empty() && !clause.negated && !clause.subject.empty() &&
      among(clause.subject[0].head, "he she they i")) {
    return fmt::format("{}", fmt::join(clause.adjectives, ", "));
  }
  if (clause.link == "to") return "to " + clause.text;
  return clause.subject.empty() || clause.passive
             ? (clause.object.empty() ? "" : clause.object[0].text + ' ') + clause.text
             : clause.subject[0].text + ' ' + clause.text;
}

// The reason that the event's own sentence gives, or "".
std::string stated_reason(const Event& event) {
  const std::vector<Clause>& clauses = event.parse->clauses;
  const Clause& clause = event.clause();
  const auto index = static_cast<int>(&clause - clauses.data());
  for (const Adjunct& adjunct : clause.adjuncts) {
    if (among(adjunct.preposition, "because_of due_to")) return adjunct.objects[0].text;
  }
  for (const Clause& other : clauses) {
    if (other.parent == index && among(other.link, "because since as so_that to")) return retold(other);
  }
  for (int i = index; i >= 0; --i) {
    const bool so = clauses[i].link == "so" && i > 0;
    if (so)
      return retold(
          clauses[clauses[i - 1].parent >= 0 && clauses[i - 1].link != "to" ? clauses[i - 1].parent : i - 1]);
  }
  for (const Adjunct& adjunct : clause.adjuncts) {
    if (adjunct.preposition == "for") return "for " + adjunct.objects[0].text;
  }
  return "";
}

}  // namespace

Answers Answerer::why(const Question& question) {
  if (Answers causes = diagnosis(); !causes.empty()) return causes;
  require_told(question);
  const std::vector<Match> found = matches(question);
  if (!found.empty()) {
    const Event& event = *found[0].event;
    if (const std::string reason = stated_reason(event); !reason.empty()) return {{reason, chance_of(event)}};
    const Ids& agent = found[0].roles["?agent"];
    if (!agent.empty() && question.clause.verb != "be") {
      if (Answers needs = motives(agent[0], timeline_.before(event)); !needs.empty()) return needs;
      // Stories tend to give the circumstance first: "It began to rain. Ann went inside."
      const auto own = std::ranges::find(timeline_.events(), &event);
      if (own == timeline_.events().begin()) return {};
      const Event* last = *std::prev(own);
      const bool circumstance = last->scene.roles["?agent"] != agent || !last->asserted() ||
                                among(last->meaning.frame, "be nothing see");
      if (!circumstance) return {};
      return {{retold(last->clause()), chance_of_guess}};
    }
  }
  // A state is explained by the event that brought it about.
  if (question.formula.empty() || chance(question.formula, timeline_.now()) < 0.5) return {};
  for (const Event* event : timeline_.events() | std::views::reverse) {
    if (chance(question.formula, timeline_.before(*event)) >= 0.5) continue;
    if (event->meaning.frame == "be") return {};
    return {{retold(event->clause()), chance_of(*event)}};
  }
  return {};
}

// What the user's own model left open at the start, and the story has made likelier.
Answers Answerer::diagnosis() {
  Answers answers;
  if (story_.knowledge.own_objects.empty() && story_.knowledge.goals.empty()) return answers;
  std::string open;
  for (const Expression& item : story_.knowledge.initial_items) open += item.text();
  for (const auto& [atom, prior, posterior] : timeline_.revisions()) {
    const bool told =
        contains(timeline_.lines() | std::views::transform(&TraceLine::text), "(:observe " + atom + ')');
    if (!told && posterior - prior > least_revision && open.contains(atom))
      answers.push_back({in_words(atom), posterior});
  }
  return answers;
}

// The states that someone is known to be in.
Answers Answerer::motives(Id agent, Moment moment) {
  Answers answers;
  std::vector<std::string> formulas;
  for (const auto& [id, quality] : story_.open_qualities) {
    const bool plain = story_.knowledge.is_predicate(quality);
    const std::string& need = plain ? quality : cast_[*cast_.named(quality)].text;
    if (id != agent || (plain && story_.knowledge.lexicon.entry("motive", need) == nullptr)) continue;
    answers.push_back({need});
    formulas.push_back(plain ? call_text(quality, {name(agent)}) : call_text("is", {name(agent), quality}));
  }
  const std::vector<double> chances = timeline_.chances(formulas, moment);
  for (std::size_t i = 0; i < answers.size(); ++i) answers[i].probability = chances[i];
  std::erase_if(answers, [](const Answer& answer) { return answer.probability <= 0.5; });
  for (Answer& answer : answers) answer.probability /= static_cast<double>(answers.size());
  return answers;
}

// Where others in the same state have gone, with the lexicon's place counting as one of them.
Answers Answerer::destinations(Id agent) {
  Habits habits = habits_;
  count_habits(timeline_.events(), cast_, habits);
  Answers answers;
  for (const auto& [need, share] : motives(agent, timeline_.now())) {
    std::map<std::string, int>& counts = habits[need];
    if (const auto* usual = story_.knowledge.lexicon.entry("motive", need))
      ++counts[replaced(usual->front().word, '_', ' ')];
    double total = 0;
    for (const auto& entry : counts) total += entry.second;
    for (const auto& [place, count] : counts) answers.push_back({place, share * count / total});
  }
  return answers;
}

Answers Answerer::how_to(const Question& question) {
  const Roles& roles = question.scene.roles;
  if (!roles["?source"].empty() && !roles["?to"].empty() && cast_.is(roles["?to"][0], "place"))
    return route(question);
  // What the question's verb would make true, or else the goal of the user's own model.
  std::vector<std::string> goals;
  std::vector<std::string> last_steps;
  const bool own_verb =
      !story_.knowledge.goals.empty() && among(question.meaning.frame, "repair other nothing");
  for (const Item& item : own_verb ? std::vector<Item>() : question.meaning.items) {
    if (item.kind == Item::Kind::observation) goals.push_back(item.formula);
    if (item.kind != Item::Kind::action) continue;
    if (last_steps.empty()) goals.push_back(story_.knowledge.precondition(item.action, item.arguments));
    last_steps.push_back(in_words(call_text(item.action, item.arguments)));
  }
  if (goals.empty()) {
    for (const Expression& goal : story_.knowledge.goals) goals.push_back(goal.text());
  }
  if (goals.empty()) throw Unanswerable("no goal is known; give a domain that has one with --domain");
  PlanRequest request = timeline_.request(call_text("and", goals));
  request.longest = longest_advice;
  const std::optional<Plan> plan = find_plan(timeline_.model(), request);
  if (!plan) throw Unanswerable(fmt::format("no plan of up to {} steps was found", longest_advice));
  std::vector<std::string> steps;
  for (const PlanStep& step : plan->steps) steps.push_back(in_words(call_text(step.action, step.arguments)));
  const double works = timeline_.chance_after(plan->steps, call_text("and", goals));
  steps.insert(steps.end(), last_steps.begin(), last_steps.end());
  return {{steps.empty() ? "nothing" : fmt::format("{}", fmt::join(steps, ", ")), works}};
}

// The same search, over the action that follows a direction.
Answers Answerer::route(const Question& question) {
  const Roles& roles = question.scene.roles;
  const Model& model = timeline_.model();
  const auto object = [&](Id id) { return *model.vocabulary.object_names.find(name(id)); };
  const Id traveller = roles["?agent"][0];
  PlanRequest request = timeline_.request(call_text("at", {name(traveller), name(roles["?to"][0])}));
  const std::uint32_t at = request.goal.index;
  std::erase_if(request.state, [&](const Fact& fact) {
    return fact.predicate == at && fact.arguments[0] == object(traveller);
  });
  request.state.push_back({at, {object(traveller), object(roles["?source"][0])}});
  request.objects = {object(traveller)};
  const auto adjoins = model.domain->predicate_names.find("adjoins");
  for (const Fact& fact : request.state) {
    for (const Object named : fact.arguments) {
      if (fact.predicate == adjoins && !contains(request.objects, named)) request.objects.push_back(named);
    }
  }
  request.actions = {{"head", 0.5}};
  request.longest = request.objects.size();
  const std::optional<Plan> plan = find_plan(model, request);
  if (!plan || plan->steps.empty()) return {};
  std::vector<std::string> words;
  for (const PlanStep& step : plan->steps) words.push_back(step.arguments[2]);
  return {{fmt::format("{}", fmt::join(words, ", ")), 1}};
}

}  // namespace lpf::text
