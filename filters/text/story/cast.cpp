#include "filters/text/story/cast.hpp"

#include <fmt/format.h>

#include <ranges>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

std::string pddl_name(std::string_view text) {
  std::string name;
  for (const char letter : lower(text)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter < 0) {
      name += letter;
    } else if (!name.empty() && name.back() != '-' && letter != '\'') {
      name += '-';
    }
  }
  return name.empty() || (name[0] >= '0' && name[0] <= '9') ? "the-" + name : name;
}

bool includes(const std::vector<std::string>& whole, const std::vector<std::string>& part) {
  return std::ranges::all_of(part, [&](const std::string& word) { return contains(whole, word); });
}

bool is_bare(const Phrase& phrase) {
  return phrase.kind == Phrase::Kind::common && phrase.determiner.empty() && phrase.owner.empty();
}

bool is_remainder(const Phrase& phrase) {
  return among(phrase.head, "rest other others remainder");
}

bool is_indefinite(const Phrase& phrase) {
  return among(phrase.determiner, "a an another more");
}

}  // namespace

Cast::Cast(const Knowledge& knowledge) : knowledge_(knowledge) {
  const Vocabulary& vocabulary = knowledge.domain->vocabulary;
  for (Object object = 0; object < vocabulary.object_names.size(); ++object) {
    const std::string& name = vocabulary.object_names[object];
    const Types& types = vocabulary.object_types[object];
    Entity entity{.type = vocabulary.type_names[types.empty() ? 0 : types[0]],
                  .text = replaced(name, '-', ' ')};
    entity.declared = !types.empty();
    if (entity.type != "quality") entity.nouns = {entity.text};
    entity.name = name;
    const Id id = add(std::move(entity));
    if (is(id, "quality")) qualities_[name] = id;
  }
}

Id Cast::add(Entity entity) {
  const std::string base = entity.name.empty() ? pddl_name(entity.text) : entity.name;
  const auto id = static_cast<Id>(entities_.size());
  entity.name = base;
  for (int copy = 2; !names_.try_emplace(entity.name, id).second; ++copy)
    entity.name = fmt::format("{}-{}", base, copy);
  entities_.push_back(std::move(entity));
  return id;
}

Id Cast::implied(const std::string& noun) {
  Phrase phrase{.head = noun, .text = noun};
  if (const auto known = named(pddl_name(noun)); known && !is(*known, "quality")) return *known;
  if (const auto known = find(phrase, {}, std::nullopt)) return *known;
  return introduce(phrase, {.kind = Slot::Kind::destination}, std::nullopt);
}

void Cast::christen(Id id, const Phrase& name) {
  Entity& entity = entities_[id];
  entity.text = name.text;
  entity.nouns.push_back(name.head);
  if (entity.gender == Gender::unknown) entity.gender = gender_of(name);
}

Id Cast::quality(const std::string& name) {
  if (const auto known = qualities_.find(name); known != qualities_.end()) return known->second;
  const bool colour = knowledge_.lexicon.noun(name).usual == "colour";
  return qualities_[name] = add({.type = colour ? "colour" : "quality", .text = name});
}

Id Cast::unknown(const std::string& type) {
  entities_.push_back({.name = "?answer", .type = type, .declared = true, .placed = true});
  return static_cast<Id>(entities_.size() - 1);
}

std::optional<Id> Cast::named(std::string_view name) const {
  const auto found = names_.find(std::string(name));
  return found == names_.end() ? std::nullopt : std::optional(found->second);
}

Ids Cast::all(std::string_view type) const {
  Ids ids;
  for (Id id = 0; id < entities_.size(); ++id) {
    if (entities_[id].name[0] != '?' && is(id, type)) ids.push_back(id);
  }
  return ids;
}

std::optional<Id> Cast::last_mentioned(std::initializer_list<std::string_view> types,
                                       const Ids& except) const {
  for (const Mention& mention : mentions_ | std::views::reverse) {
    const auto fits = [&](std::string_view type) { return is(mention.ids[0], type); };
    if (std::ranges::any_of(types, fits) && !contains(except, mention.ids[0])) return mention.ids[0];
  }
  return std::nullopt;
}

void Cast::mention(const Ids& ids, const Phrase& phrase, double salience) {
  if (ids.empty()) return;
  const bool pronoun = phrase.kind == Phrase::Kind::pronoun;
  mentions_.push_back({ids, pronoun ? phrase.head : "", salience, clock_});
  for (const Id id : asking ? Ids() : ids) {
    entities_[id].told = true;
    if (pronoun && entities_[id].gender == Gender::unknown) entities_[id].gender = phrase.gender;
  }
}

void Cast::next_question() {
  if (!std::exchange(asking, true)) told_mentions_ = mentions_.size();
  mentions_.resize(told_mentions_);
}

void Cast::forget_since(const Cast& earlier) {
  mentions_ = earlier.mentions_;
  clock_ = earlier.clock_;
  std::ranges::copy(earlier.entities_, entities_.begin());
  for (std::size_t id = earlier.size(); id < size(); ++id) {
    if (!entities_[id].nouns.empty()) entities_[id].nouns = {""};
  }
}

bool Cast::goes_by(Id id, const Phrase& phrase) const {
  const Entity& entity = entities_[id];
  return std::ranges::any_of(entity.nouns, [&](const std::string& noun) {
    return noun == phrase.head || knowledge_.lexicon.is_kind_of(noun, phrase.head);
  });
}

Gender Cast::gender_of(const Phrase& phrase) const {
  const std::string& first =
      phrase.kind == Phrase::Kind::name && !phrase.modifiers.empty() ? phrase.modifiers[0] : phrase.head;
  if (knowledge_.lexicon.listed("male", first)) return Gender::male;
  return knowledge_.lexicon.listed("female", first) ? Gender::female : phrase.gender;
}

std::string Cast::type_of(const Phrase& phrase, const Slot& slot) const {
  using Kind = Slot::Kind;
  const Lexicon& lexicon = knowledge_.lexicon;
  const NounTypes* noun =
      &lexicon.noun(phrase.modifiers.empty() ? phrase.head : phrase.modifiers.back() + ' ' + phrase.head);
  if (noun->usual.empty() || (noun->usual == "notion" && phrase.kind != Phrase::Kind::name))
    noun = &lexicon.noun(phrase.head);
  const bool spatial = slot.kind == Kind::location || slot.kind == Kind::destination;
  const bool usually_place = knowledge_.is_a(noun->usual, "place");
  if (phrase.kind == Phrase::Kind::name) {
    const bool given = gender_of(phrase) != Gender::unknown;
    if (usually_place && slot.kind != Kind::doer && (spatial || (!given && noun->proper))) return noun->usual;
    return spatial && !given ? (phrase.determiner.empty() ? "region" : "building") : "person";
  }
  const bool bare = is_bare(phrase) && !phrase.plural;
  if (noun->usual.empty() || noun->proper) {
    if (slot.kind == Kind::doer || slot.kind == Kind::recipient || (slot.kind == Kind::topic && bare))
      return "person";
    if (usually_place) return noun->usual;
    return spatial ? "place" : "portable";
  }
  const bool handled =
      slot.preferred != nullptr && slot.preferred->size() == 1 && slot.preferred->front().word == "portable";
  if (slot.kind == Kind::doer && noun->person && phrase.head.ends_with("er")) return "person";
  if (noun->usual == "colour") return "food";
  if (handled && usually_place) return "portable";
  // A printer that is switched on is no person.
  if ((slot.preferred != nullptr || slot.kind == Kind::location) && !noun->thing.empty() &&
      !knowledge_.is_a(noun->usual, "item") && !usually_place)
    return noun->thing;
  const bool vague = among(noun->usual, "notion person animal") ||
                     (noun->usual == "portable" && (slot.kind == Kind::destination || slot.geographic));
  const bool particular = !is_bare(phrase) || slot.kind == Kind::destination;
  if ((spatial || slot.geographic) && vague && particular && !noun->place.empty()) return noun->place;
  // Going to "the dentist" is going to a place, where going to "his mother" is not.
  const bool institution = among(noun->usual, "person animal") && phrase.determiner == "the" &&
                           !phrase.plural && gender_of(phrase) == Gender::unknown;
  const bool abstract = among(noun->usual, "notion meal");
  return (slot.kind == Kind::destination && abstract) || (slot.geographic && (institution || abstract))
             ? "place"
             : noun->usual;
}

// "the trunk of the car", "the desk drawer", "the kitchen table"
std::optional<Id> Cast::whole_of(const Phrase& part) {
  const Lexicon& lexicon = knowledge_.lexicon;
  if (asking) return std::nullopt;
  if (!part.of.empty() && !is_bare(part.of[0])) {
    const auto wholes = resolve(part.of[0], {.kind = Slot::Kind::location});
    if (!wholes.empty()) mention(wholes[0].ids, part.of[0], 0.1);
    return wholes.empty() ? std::nullopt : std::optional(wholes[0].ids[0]);
  }
  if (lexicon.listed("vehicle-parts", part.head)) return last_mentioned({"vehicle"});
  if (part.modifiers.empty()) return std::nullopt;
  const std::string noun = fmt::format("{}", fmt::join(part.modifiers, " "));
  if (lexicon.noun(noun).usual != "room")
    return find({.head = part.modifiers.back(), .text = noun}, {.contrasted = true}, std::nullopt);
  const auto known = find({.head = part.modifiers.back(),
                           .modifiers = {part.modifiers.begin(), part.modifiers.end() - 1},
                           .text = noun},
                          {}, std::nullopt);
  const Id room = known ? *known : implied(noun);
  entities_[room].told = true;
  return room;
}

Id Cast::introduce(const Phrase& phrase, const Slot& slot, std::optional<Id> owner) {
  // At a sentence's start "Nils" looks like more than one nil.
  if (phrase.position == 0 && is_bare(phrase) && phrase.count == 0 && phrase.modifiers.empty() &&
      !phrase.text.empty()) {
    const NounTypes& noun = knowledge_.lexicon.noun(phrase.head);
    const bool acts =
        slot.kind == Slot::Kind::doer || (slot.kind == Slot::Kind::topic && noun.usual == "notion");
    if (acts && noun.rare && !(phrase.plural && knowledge_.is_a(noun.usual, "agent"))) {
      std::string text = phrase.text;
      text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
      return add({.type = "person",
                  .text = text,
                  .nouns = {lower(text)},
                  .gender = gender_of(phrase),
                  .proper = true});
    }
  }
  Entity entity{.type = type_of(phrase, slot),
                .text = phrase.text,
                .nouns = {phrase.head},
                .modifiers = phrase.modifiers};
  entity.owner = owner;
  entity.gender = entity.type == "person" ? gender_of(phrase) : Gender::unknown;
  entity.plural = phrase.plural;
  entity.proper = phrase.kind == Phrase::Kind::name;
  entity.heap = phrase.count > most_counted;
  if (!phrase.of.empty()) {
    entity.of = phrase.of[0].head;
    entity.text += " of " + phrase.of[0].text;
    // A cup of tea is the tea, but a slice of cake is not the cake.
    const bool portion = !knowledge_.is_a(entity.type, "container") && named(pddl_name(phrase.of[0].text));
    if (!slot.contrasted && is_bare(phrase.of[0]) && !portion) entity.nouns.push_back(entity.of);
  }
  if (knowledge_.is_a(entity.type, "fixture") || phrase.head == "pocket") entity.whole = whole_of(phrase);
  entity.placed = entity.whole.has_value();
  if (owner && phrase.owner[0].kind != Phrase::Kind::pronoun)
    entity.text = entities_[*owner].text + "'s " + entity.text;
  return add(std::move(entity));
}

// The entity that fits the description best, and of those the last to be mentioned.
std::optional<Id> Cast::find(const Phrase& phrase, const Slot& slot, std::optional<Id> owner) const {
  const std::string text = lower(phrase.text);
  const std::string of = phrase.of.empty() ? "" : phrase.of[0].head;
  const bool general = phrase.determiner == "the" && knowledge_.lexicon.listed("general-nouns", phrase.head);
  const auto synonym = [&](Id id) {
    const std::string& noun = entities_[id].nouns[0];
    return (asking || is(id, "item")) && knowledge_.lexicon.is_kind_of(noun, phrase.head) &&
           knowledge_.lexicon.is_kind_of(phrase.head, noun);
  };
  const auto score = [&](Id id) {
    const Entity& entity = entities_[id];
    if (entity.nouns.empty() || (owner && entity.owner && owner != entity.owner)) return 0;
    if (entity.proper && phrase.modifiers.empty() && contains(entity.modifiers, text)) return 2;
    if (entity.nouns[0] == text && (entity.declared || entity.proper)) return 4;
    const bool same = entity.modifiers == phrase.modifiers && entity.of == of;
    if (entity.nouns[0] == phrase.head && same && (!entity.proper || phrase.determiner.empty())) {
      // A bare "the door" is the door last spoken of, whatever else it was called.
      return phrase.modifiers.empty() && !owner ? 3 : 4 + (owner && owner == entity.owner ? 1 : 0);
    }
    if (slot.contrasted) return 0;
    const bool compatible =
        includes(entity.modifiers, phrase.modifiers) || includes(phrase.modifiers, entity.modifiers);
    // "The room" and "the living room" are not alike in the way of "the car" and "the red car".
    const bool other_place = is(id, "place") && !includes(entity.modifiers, phrase.modifiers);
    if (!compatible || other_place || (!of.empty() && !entity.of.empty() && of != entity.of)) return 0;
    if (entity.nouns[0] == phrase.head) return entity.proper && !phrase.determiner.empty() ? 0 : 3;
    return contains(entity.nouns, phrase.head)                               ? 3
           : (general || (asking && is(id, "thing"))) && goes_by(id, phrase) ? 1
           : synonym(id)                                                     ? 1
                                                                             : 0;
  };
  Ids best;
  int most = 1;
  for (Id id = 0; id < entities_.size(); ++id) {
    const int points = score(id);
    if (points > most) best.clear();
    if (points >= most) best.push_back(id);
    most = std::max(most, points);
  }
  if (best.empty()) return std::nullopt;
  for (auto mention = mentions_.rbegin(); best.size() > 1 && mention != mentions_.rend(); ++mention) {
    if (contains(best, mention->ids[0]) && !contains(slot.taken, mention->ids[0])) return mention->ids[0];
  }
  return best.back();
}

// "three apples", "two of them", "the apples": empty if the phrase is not of counted things.
Ids Cast::some_of(const Phrase& phrase, const Slot& slot) {
  const Phrase* kind = phrase.head.empty() && !phrase.of.empty() ? phrase.of.data() : &phrase;
  std::string head = kind->kind == Phrase::Kind::pronoun || is_remainder(*kind) ? "" : kind->head;
  const bool elliptic = head.empty();
  if (elliptic && phrase.count > 0) {
    const auto plural = antecedents({.kind = Phrase::Kind::pronoun, .head = "them", .plural = true}, slot);
    if (!plural.empty() && !entities_[plural[0].ids[0]].proper && !entities_[plural[0].ids[0]].nouns.empty())
      head = entities_[plural[0].ids[0]].nouns[0];
  }
  Ids pool;
  for (Id id = static_cast<Id>(entities_.size()); id-- > 0;) {
    const Entity& entity = entities_[id];
    if (!entity.counted || entity.gone || !includes(entity.modifiers, kind->modifiers)) continue;
    if (head.empty()) head = entity.nouns[0];
    if (entity.nouns[0] == head) pool.push_back(id);
  }
  const auto count = static_cast<std::size_t>(phrase.count > 0        ? phrase.count
                                              : is_indefinite(phrase) ? 1
                                                                      : 0);
  if (count > most_counted || head.empty() || (pool.empty() && phrase.count == 0)) return {};
  const auto at_hand = [&](Id id) { return (entities_[id].holder() == slot.holder) != slot.acquired; };
  const auto others = std::stable_partition(pool.begin(), pool.end(), at_hand);
  if (count == 0) {
    // "The essays" are all of them, not just the three that were counted out.
    const auto is_heap = [&](const Entity& entity) {
      return entity.told && entity.plural && !entity.counted && contains(entity.nouns, head);
    };
    if (!is_remainder(phrase) && (!phrase.plural || std::ranges::any_of(entities_, is_heap))) return {};
    return others == pool.begin() || asking ? pool : Ids(pool.begin(), others);
  }
  const bool old =
      asking || !slot.acquired || phrase.determiner == "the" || (elliptic && phrase.determiner != "more");
  if (old && pool.size() >= count) return {pool.begin(), pool.begin() + static_cast<std::ptrdiff_t>(count)};
  Phrase single{.head = head, .modifiers = kind->modifiers, .determiner = "a"};
  for (const std::string& modifier : single.modifiers) single.text += modifier + ' ';
  single.text += head;
  Ids ids;
  while (ids.size() < count)
    entities_[ids.emplace_back(introduce(single, slot, std::nullopt))].counted = true;
  return ids;
}

std::vector<Referent> Cast::resolve(const Phrase& phrase, const Slot& slot) {
  const bool partitive =
      phrase.kind == Phrase::Kind::pronoun || knowledge_.lexicon.listed("parts", phrase.head);
  if (partitive && !phrase.of.empty()) return resolve(phrase.of[0], slot);
  if (Ids load = belongings(phrase, slot); !load.empty()) return {{std::move(load)}};
  if (phrase.kind == Phrase::Kind::pronoun) return antecedents(phrase, slot);
  if (phrase.kind == Phrase::Kind::common) {
    if (Ids ids = some_of(phrase, slot); !ids.empty()) return {{std::move(ids)}};
  }
  if (phrase.head.empty() || phrase.head == "one") {
    // "the red one"
    auto last = last_mentioned({"item"});
    for (Id id = 0; id < entities_.size() && !phrase.modifiers.empty(); ++id) {
      if (is(id, "thing") && includes(entities_[id].modifiers, phrase.modifiers)) last = id;
    }
    if (!last || entities_[*last].nouns.empty()) return {};
    Phrase spelt = phrase;
    spelt.head = entities_[*last].nouns[0];
    spelt.text = (phrase.modifiers.empty() ? "" : phrase.modifiers[0] + ' ') + spelt.head;
    if (spelt.head != "one") return resolve(spelt, slot);
    return {Referent{{*last}}};
  }
  std::optional<Id> owner;
  if (!phrase.owner.empty()) {
    // "His" is most often the subject's.
    Slot owning{.kind = Slot::Kind::doer};
    if (const auto owners = resolve(phrase.owner[0], owning); !owners.empty()) {
      owner = owners[0].ids[0];
      mention(owners[0].ids, phrase.owner[0], 0.3);
    }
  }
  // What is under Ann's arm is with Ann.
  const bool spatial = slot.kind == Slot::Kind::location || slot.kind == Slot::Kind::destination;
  if (owner && spatial && knowledge_.lexicon.listed("body", phrase.head)) return {{{*owner}}};
  std::optional<Id> known = is_indefinite(phrase) && !asking ? std::nullopt : find(phrase, slot, owner);
  if (known && owner && !entities_[*known].owner && !asking) entities_[*known].owner = owner;
  if (known) return {{{*known}}};
  if (Ids meant = person_again(phrase, slot); !meant.empty()) return {{std::move(meant)}};
  return {{{introduce(phrase, slot, owner)}}};
}

}  // namespace lpf::text
