// A pronoun means something that was mentioned lately and prominently, agrees with it, and suits
// its verb. Close calls stay open as alternatives, for the filter to decide.
#include <cmath>
#include <ranges>

#include "filters/text/english/words.hpp"
#include "filters/text/story/cast.hpp"

namespace lpf::text {
namespace {

constexpr double decay_a_clause = 0.77;
constexpr double kept_share = 0.2;  // of the likeliest antecedent's weight
constexpr std::size_t most_antecedents = 3;
constexpr std::size_t most_mentions = 200;

}  // namespace

double Cast::fit(const Mention& mention, const Phrase& pronoun, const Slot& slot) const {
  const Id id = mention.ids[0];
  const Entity& entity = entities_[id];
  const bool reflexive = pronoun.head.ends_with("self") || pronoun.head.ends_with("selves");
  if (!reflexive && contains(slot.taken, id)) return 0;
  if (pronoun.plural != (mention.ids.size() > 1 || entity.plural) || among(entity.text, "I you someone"))
    return 0;
  const bool acts = slot.kind == Slot::Kind::doer || slot.kind == Slot::Kind::recipient;
  double weight = mention.salience * std::pow(decay_a_clause, clock_ - mention.clock);
  if (pronoun.gender != Gender::unknown) {
    if (!is(id, "agent")) return 0;
    // A name is only a hint.
    if (entity.gender != Gender::unknown && entity.gender != pronoun.gender)
      return entity.proper ? weight / 1000 : 0;
    if (!mention.pronoun.empty()) weight *= 1.5;
    if (entity.gender == Gender::unknown) weight *= is(id, "animal") ? 0.1 : 0.6;
    return weight;
  }
  if (is(id, "person") && !pronoun.plural) return 0;
  if (is(id, "agent")) weight *= acts ? 3 : pronoun.plural ? 0.5 : 0.6;
  if (is(id, "place"))
    weight *= slot.kind == Slot::Kind::location || slot.kind == Slot::Kind::destination ? 1 : 0.3;
  if (slot.kind == Slot::Kind::location && (is(id, "container") || is(id, "furniture"))) weight *= 4;
  // What was only gone to or put on is seldom what is handled next, unless the verb calls for it.
  const bool particular = slot.preferred != nullptr && slot.preferred->front().word == "container";
  if (mention.salience < 0.5 && slot.kind != Slot::Kind::location && !particular) weight *= 0.4;
  if (is(id, "notion") || entity.gone) weight *= 0.2;
  if (!mention.pronoun.empty()) weight *= 1.5;
  if (slot.preferred == nullptr) return weight;
  if (entity.worked && among(slot.preferred->front().word, "container appliance")) return 4 * weight;
  const bool suits =
      std::ranges::any_of(*slot.preferred, [&](const Expression& type) { return is(id, type.word); });
  return suits ? weight : weight * (is(id, "animal") ? 0.4 : 0.06);
}

// "Ann met Bob. They left."
Ids Cast::recent_agents() const {
  Ids ids;
  for (const Mention& mention : mentions_ | std::views::reverse) {
    if (ids.size() >= 2 && clock_ - mention.clock > clauses_a_sentence + 2) break;
    for (const Id id : mention.ids) {
      if (is(id, "agent") && !contains(ids, id)) ids.push_back(id);
    }
  }
  return ids;
}

// "both things", "everything", "them all", "the tools": what the agent was told to have.
Ids Cast::belongings(const Phrase& phrase, const Slot& slot) const {
  const bool any =
      among(phrase.head, "thing item belonging everything both") || (slot.every && phrase.head == "them");
  const bool kind = phrase.plural && among(phrase.determiner, "the both all") &&
                    knowledge_.lexicon.listed("general-nouns", phrase.head);
  Ids ids;
  if (!slot.holder || slot.acquired || asking || !phrase.modifiers.empty() || (!any && !kind)) return ids;
  for (const Id id : all("item")) {
    if (entities_[id].holder() == slot.holder && !entities_[id].gone && (any || goes_by(id, phrase)))
      ids.push_back(id);
  }
  return ids.size() > 1 ? ids : Ids();
}

// "the boy" for the grandson, "both girls" for the two just named.
Ids Cast::person_again(const Phrase& phrase, const Slot& slot) const {
  if (!phrase.modifiers.empty() || !among(phrase.head, "boy girl man woman child kid friend sister brother"))
    return {};
  if (phrase.determiner == "both") return recent_agents();
  if (phrase.determiner != "the" || phrase.plural || !among(phrase.head, "boy girl man woman")) return {};
  const auto last = last_mentioned({"person"}, slot.taken);
  return last && !entities_[*last].proper && entities_[*last].gender == gender_of(phrase) ? Ids{*last}
                                                                                          : Ids{};
}

std::vector<Referent> Cast::antecedents(const Phrase& pronoun, const Slot& slot) {
  const auto person = [&](const std::string& text) {
    const auto known = named(lower(text));
    return known ? *known : add({.type = "person", .text = text, .gender = pronoun.gender});
  };
  if (among(pronoun.head, "i me my myself mine")) return {{{person("I")}}};
  if (among(pronoun.head, "you your yourself")) return {{{person("you")}}};
  if (among(pronoun.head, "someone somebody")) return {{{person("someone")}}};
  if (among(pronoun.head, "we us our ourselves")) {
    for (const Mention& mention : mentions_ | std::views::reverse) {
      if (mention.ids.size() > 1 && contains(mention.ids, person("I"))) return {{mention.ids}};
    }
    return {{{person("I")}}};
  }
  if (among(pronoun.head, "everyone everybody")) {
    if (all("person").empty()) return {};
    return {Referent{all("person")}};
  }
  if (pronoun.gender == Gender::unknown && !pronoun.plural && !among(pronoun.head, "it its itself this that"))
    return {};

  std::vector<Referent> found;
  for (const Mention& mention : mentions_ | std::views::reverse | std::views::take(most_mentions)) {
    const double weight = fit(mention, pronoun, slot);
    if (weight <= 0) continue;
    auto known = std::ranges::find(found, mention.ids, &Referent::ids);
    if (known == found.end()) known = found.insert(known, {mention.ids, 0});
    known->weight = std::max(known->weight, weight);
  }
  std::ranges::stable_sort(found, std::greater(), &Referent::weight);
  if (pronoun.plural && slot.kind == Slot::Kind::doer && (found.empty() || !is(found[0].ids[0], "agent"))) {
    if (Ids agents = recent_agents(); agents.size() > 1 || (found.empty() && !agents.empty()))
      return {{std::move(agents)}};
  }
  if (found.empty()) {
    if (pronoun.gender == Gender::unknown && (!pronoun.plural || slot.kind != Slot::Kind::doer)) return {};
    return {{{person(pronoun.plural ? "they" : pronoun.gender == Gender::male ? "he" : "she")}}};
  }
  const double least = kept_share * found[0].weight;
  std::erase_if(found, [&](const Referent& referent) { return referent.weight < least; });
  found.resize(std::min(found.size(), most_antecedents));
  return found;
}

}  // namespace lpf::text
