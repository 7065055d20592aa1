// Questions about how things stand at one moment.
#include <fmt/format.h>

#include "filters/text/english/words.hpp"
#include "filters/text/questions/answerer.hpp"

namespace lpf::text {
namespace {

constexpr double negligible = 0.005;
constexpr double undecided = 0.15;  // within this of an even chance, the answer is "maybe"
// In guessing from others of the same kind, how much more the later one counts than the one before.
constexpr double recency = 3;

}  // namespace

Answers yes_or_no(double chance) {
  if (std::abs(chance - 0.5) < undecided) return {{"maybe", chance}};
  return {{"yes", chance}, {"no", 1 - chance}};
}

Answers Answerer::answer(const Question& question) {
  Answers answers;
  switch (question.kind) {
    case Question::Kind::formula: {
      const double holds = chance(question.formula, timeline_.now());
      answers = {{"yes", holds}, {"no", 1 - holds}};
      break;
    }
    case Question::Kind::state:
      require_told(question);
      answers =
          question.unknown ? which(question, moment_of(question)) : whether(question, moment_of(question));
      break;
    case Question::Kind::place:
      answers = where(question);
      break;
    case Question::Kind::quality:
      require_told(question);
      answers = what_like(question, moment_of(question));
      break;
    case Question::Kind::event:
      answers = about_event(question);
      break;
    case Question::Kind::reason:
      answers = why(question);
      break;
    case Question::Kind::plan:
      answers = how_to(question);
      break;
  }
  Answers merged;
  for (const Answer& answer : answers) {
    auto same = std::ranges::find(merged, answer.text, &Answer::text);
    if (same == merged.end()) same = merged.insert(same, {answer.text, 0});
    same->probability = std::clamp(same->probability + answer.probability, 0.0, 1.0);
  }
  std::erase_if(merged, [](const Answer& answer) { return answer.probability < negligible; });
  std::ranges::stable_sort(merged, std::greater(), &Answer::probability);
  if (merged.empty()) throw Unanswerable("the story does not say");
  return merged;
}

void Answerer::require_told(const Question& question) const {
  const Ids& subject = question.scene.roles["?subject"];
  const auto& phrases = question.clause.subject;
  if (subject.empty() && !phrases.empty())
    throw Unanswerable(fmt::format("it is not clear what '{}' means", phrases[0].text));
  for (const Id id : subject) {
    if (cast_[id].told || cast_[id].declared || cast_[id].placed ||
        (!phrases.empty() && among(phrases[0].determiner, "a an any")))
      continue;
    std::vector<std::string> known;
    for (const Id other : cast_.all("object")) {
      if (cast_[other].told) known.push_back(cast_[other].text);
    }
    throw Unanswerable(fmt::format("the story does not mention '{}'{}", cast_[id].text,
                                   did_you_mean(cast_[id].text, known)));
  }
}

std::string Answerer::listed(const Ids& ids) const {
  std::vector<std::string> texts;
  for (const Id id : ids) {
    if (!contains(texts, cast_[id].text)) texts.push_back(cast_[id].text);
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

Answers Answerer::whether(const Question& question, Moment moment) {
  if (question.options.size() > 1) {
    Answers answers;
    for (const auto& [word, formula] : question.options) answers.push_back({word, chance(formula, moment)});
    return answers;
  }
  if (!question.contrary.empty()) {
    const std::vector<double> chances = timeline_.chances({question.formula, question.contrary}, moment);
    return yes_or_no(chances[0] + std::max(0.0, 1 - chances[0] - chances[1]) / 2);
  }
  const double holds = chance(question.formula, moment);
  const Ids& subject = question.scene.roles["?subject"];
  // Someone who could be anywhere is not likely to be at any one place, and yet may be.
  const bool lost = holds > negligible && holds < 0.5 && question.formula.starts_with("(or (at ") &&
                    !subject.empty() && cast_.is(subject[0], "agent") &&
                    chance(call_text("at", {name(subject[0]), "elsewhere"}), moment) > 0.5;
  if (lost) return {{"maybe", holds}};
  return yes_or_no(holds);
}

Answers Answerer::which(const Question& question, Moment moment) {
  std::vector<std::string> all;
  for (const Id id : question.candidates) all.push_back(question.formula_for(cast_[id]));
  // "Who had it first?" is about the first moment at which anyone did.
  while (question.when.kind == When::Kind::start && moment < timeline_.now() &&
         chance(call_text("or", all), moment) < 0.5)
    ++moment;
  const std::vector<double> chances = timeline_.chances(all, moment);
  Ids ids;
  std::vector<std::string> formulas;
  std::vector<bool> likely;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (chances[i] < negligible) continue;
    if (question.counts() && cast_[question.candidates[i]].heap) {
      throw Unanswerable(fmt::format("more than {} things of a kind are not counted", most_counted));
    }
    ids.push_back(question.candidates[i]);
    formulas.push_back(all[i]);
    likely.push_back(chances[i] > 0.5);
  }
  if (question.counts()) return how_many(formulas, moment);
  if (question.asked->kind == Phrase::Kind::pronoun)
    return yes_or_no(chance(call_text("or", formulas), moment));

  // The likeliest set, the sets that differ from it in one member, and each member alone.
  std::set<std::vector<bool>> sets = {likely};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    std::vector<bool> flipped = likely;
    std::vector<bool> alone(ids.size());
    flipped[i].flip();
    alone[i] = true;
    sets.insert({flipped, alone});
  }
  Answers answers;
  std::vector<std::string> exactly;
  for (const std::vector<bool>& set : sets) {
    Ids members;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (set[i])
        members.push_back(question.asked->determiner == "whose" ? cast_[ids[i]].owner.value_or(ids[i])
                                                                : ids[i]);
      parts.push_back(set[i] ? formulas[i] : call_text("not", {formulas[i]}));
    }
    answers.push_back({!members.empty()                        ? listed(members)
                       : cast_.is(*question.unknown, "person") ? "nobody"
                                                               : "nothing"});
    exactly.push_back(call_text("and", parts));
  }
  const std::vector<double> joint = timeline_.chances(exactly, moment);
  for (std::size_t i = 0; i < answers.size(); ++i) answers[i].probability = joint[i];
  return answers;
}

Answers Answerer::how_many(const std::vector<std::string>& formulas, Moment moment) {
  if (formulas.empty()) return {{"none", 1}};
  std::vector<std::string> counts;
  for (std::size_t count = 0; count <= formulas.size(); ++count) {
    counts.push_back(call_text(fmt::format("exactly {}", count), formulas));
  }
  Answers answers;
  for (const double chance : timeline_.chances(counts, moment)) {
    answers.push_back({answers.empty() ? "none" : number_word(answers.size()), chance});
  }
  return answers;
}

Answers Answerer::what_like(const Question& question, Moment moment) {
  const Id subject = question.scene.roles["?subject"][0];
  const bool colour = question.asked && among(question.asked->head, "color colour");
  const Ids qualities = cast_.all(colour ? "colour" : "quality");
  Answers answers;
  std::vector<std::string> formulas;
  for (const Id quality : qualities) {
    answers.push_back({cast_[quality].text});
    formulas.push_back(call_text("is", {name(subject), name(quality)}));
  }
  for (const auto& [id, quality] : story_.open_qualities) {
    if (id != subject || colour || !story_.knowledge.is_predicate(quality)) continue;
    answers.push_back({quality});
    formulas.push_back(call_text(quality, {name(subject)}));
  }
  const std::vector<double> chances = timeline_.chances(formulas, moment);
  for (std::size_t i = 0; i < answers.size(); ++i) answers[i].probability = chances[i];
  std::erase_if(answers, [](const Answer& answer) { return answer.probability <= 0.5; });
  if (!answers.empty() || !colour) return answers;

  // The story does not say, so it is likely to be as others of its kind are.
  formulas.clear();
  for (const auto& [other, quality] : story_.open_qualities) {
    const auto id = cast_.named(quality);
    if (other == subject || !id || !contains(qualities, *id)) continue;
    answers.push_back({cast_[*id].text});
    formulas.push_back(fmt::format("(and (is {0} {1}) (exists (?k - quality) (and (is {0} ?k) (is {2} ?k))))",
                                   name(other), quality, name(subject)));
  }
  const std::vector<double> kin = timeline_.chances(formulas, moment);
  double weight = 1;
  double total = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (kin[i] > 0.5) total += answers[i].probability = kin[i] * (weight *= recency);
  }
  for (Answer& answer : answers) answer.probability /= total + 1;
  return answers;
}

}  // namespace lpf::text
