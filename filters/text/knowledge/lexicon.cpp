#include "filters/text/knowledge/lexicon.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include "filters/logic/errors.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

constexpr int motion_topic = 38;

// The shape of each section after its keyword: w a word, n a number, l a list; * repeats what follows.
const std::map<std::string, std::string, std::less<>> shapes = {
    {":verbs", "w*w"},     {":nouns", "w*w"},  {":words", "w*w"},      {":makes", "w*w"},
    {":prefers", "w*w"},   {":frame", "w*l"},  {":refinement", "w*l"}, {":usually", "ww"},
    {":motive", "ww"},     {":unsaid", "*wn"}, {":quality", "wnll"},   {":scale", "wll"},
    {":direction", "www"}, {":rooms", "l*w"},  {":counts-as", "w*w"}};

void check_shape(std::string_view file, const Expression& section) {
  const auto found = shapes.find(section.head());
  if (found == shapes.end()) {
    std::vector<std::string> known;
    known.reserve(shapes.size());
    for (const auto& shape : shapes) known.push_back(shape.first);
    throw InputError(located(
        file, section.place,
        fmt::format("unknown lexicon section '{}'{}", section.head(), did_you_mean(section.head(), known))));
  }
  const std::string_view shape = found->second;
  const std::string_view fixed = shape.substr(0, shape.find('*'));
  const std::string_view repeated = shape.substr(std::min(shape.size(), fixed.size() + 1));
  const auto items = section.arguments();
  bool fits = items.size() >= fixed.size() &&
              (repeated.empty() ? items.size() == fixed.size()
                                : (items.size() - fixed.size()) % repeated.size() == 0);
  for (std::size_t i = 0; fits && i < items.size(); ++i) {
    const char kind = i < fixed.size() ? fixed[i] : repeated[(i - fixed.size()) % repeated.size()];
    const double chance = to_number(items[i].word).value_or(-1);
    fits = kind == 'n' ? chance > 0 && chance < 1 : items[i].is_list() == (kind == 'l');
  }
  if (!fits)
    throw InputError(located(file, section.place, fmt::format("'{}' is malformed", section.text(60))));
}

std::string spaced(const Expression& word) {
  return replaced(word.word, '_', ' ');
}

}  // namespace

void Lexicon::add(std::string_view file, const Expression& section) {
  check_shape(file, section);
  const std::string kind(section.head().substr(1));
  const auto items = section.arguments();
  if (kind == "unsaid") {
    for (std::size_t i = 0; i < items.size(); i += 2)
      allow_unsaid(items[i].word, *to_number(items[i + 1].word));
  } else if (kind == "verbs" || kind == "nouns") {
    add_members(file, section, kind == "verbs" ? Pos::verb : Pos::noun);
  } else if (kind == "words") {
    for (const Expression& word : items.subspan(1)) lists_[spaced(word)].push_back(items[0].word);
  } else if (kind == "makes") {
    for (const Expression& verb : items.subspan(1)) results_[spaced(verb)] = items[0].word;
  } else {
    sections_[kind].push_back(section);
    entries_[kind][items[0].word].assign(items.begin() + 1, items.end());
  }
  if (kind != "quality" && kind != "scale") return;
  for (const bool present : {true, false}) {
    for (const Expression& word : items[items.size() - (present ? 2 : 1)].items) {
      (kind == "scale" ? scales_ : qualities_)[word.word] = {items[0].word, present};
    }
  }
}

void Lexicon::add_members(std::string_view file, const Expression& section, Pos pos) {
  const std::string& name = section.items[1].word;
  for (const Expression& member : section.arguments().subspan(1)) {
    const std::string word = spaced(member);
    const std::size_t dot = word.rfind('.');
    if (word.starts_with("verbnet:")) {
      verbnet_classes_[word.substr(word.find(':') + 1)] = name;
    } else if (dot != std::string::npos) {
      const auto number = static_cast<std::size_t>(to_number(word.substr(dot + 1)).value_or(0));
      const SynsetId sense = wordnet_.sense(word.substr(0, dot), pos, number);
      if (sense.offset == 0)
        throw InputError(located(file, member.place, fmt::format("WordNet has no sense '{}'", word)));
      anchors_[sense] = name;
    } else if (pos == Pos::noun) {
      nouns_[word] = name;
    } else {
      frames_[word].insert(frames_[word].begin(), name);
    }
  }
}

void Lexicon::add_verbnet(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == ".xml") files.push_back(file.path());
  }
  if (files.empty())
    throw InputError(fmt::format("{}: no VerbNet classes (*.xml) are in this folder", folder.string()));
  std::ranges::sort(files);
  for (const std::filesystem::path& file : files) {
    pugi::xml_document document;
    if (const auto result = document.load_file(file.c_str()); !result) {
      throw InputError(fmt::format("{}: {}", file.string(), result.description()));
    }
    // "pour-9.5" belongs to the frame that names 9.5, or else 9.
    std::string number = document.child("VNCLASS").attribute("ID").value();
    number.erase(0, number.find('-') + 1);
    while (!verbnet_classes_.contains(number) && number.contains('.')) number.erase(number.rfind('.'));
    if (!verbnet_classes_.contains(number)) continue;
    for (const pugi::xpath_node& member : document.select_nodes("//MEMBER")) {
      std::vector<std::string>& frames = frames_[replaced(member.node().attribute("name").value(), '_', ' ')];
      if (frames.empty()) frames.push_back(verbnet_classes_[number]);
    }
  }
}

void Lexicon::allow_unsaid(const std::string& action, double chance) {
  std::erase_if(unsaid_, [&](const Weighted& known) { return known.name == action; });
  unsaid_.push_back({action, chance});
}

const std::vector<Expression>* Lexicon::entry(std::string_view kind, std::string_view key) const {
  const auto table = entries_.find(std::string(kind));
  if (table == entries_.end()) return nullptr;
  const auto found = table->second.find(std::string(key));
  return found == table->second.end() ? nullptr : &found->second;
}

std::span<const Expression> Lexicon::sections(std::string_view kind) const {
  const auto found = sections_.find(std::string(kind));
  return found == sections_.end() ? std::span<const Expression>() : found->second;
}

bool Lexicon::listed(std::string_view list, std::string_view word) const {
  const auto found = lists_.find(std::string(word));
  return found != lists_.end() && contains(found->second, list);
}

std::span<const std::string> Lexicon::listed_frames(const std::string& verb) const {
  const auto found = frames_.find(verb);
  return found == frames_.end() ? std::span<const std::string>() : found->second;
}

std::string Lexicon::anchor_above(SynsetId sense) const {
  for (const SynsetId ancestor : wordnet_.ancestors(sense)) {
    if (const auto found = anchors_.find(ancestor); found != anchors_.end()) return found->second;
  }
  return "";
}

const std::vector<Weighted>& Lexicon::inherited_frames(const std::string& verb) const {
  return inherited_.get(verb, [&] {
    std::vector<Weighted> frames;
    double rank = 1;
    for (const Sense& sense : wordnet_.senses(verb, Pos::verb)) {
      std::string frame = anchor_above(sense.id);
      if (frame.empty()) frame = "other";
      auto known = std::ranges::find(frames, frame, &Weighted::name);
      if (known == frames.end()) known = frames.insert(known, {frame, 0});
      // Most senses have no count, and then their order is all there is to go by.
      known->weight += sense.count + 1 / rank++;
    }
    std::ranges::stable_sort(frames, std::greater(), &Weighted::weight);
    return frames;
  });
}

std::string Lexicon::result_of(const std::string& verb) const {
  const auto found = results_.find(verb);
  return found == results_.end() ? "" : found->second;
}

double Lexicon::motion_count(const std::string& verb) const {
  return motion_counts_.get(verb, [&] {
    double count = 1;
    for (const Sense& sense : wordnet_.senses(verb, Pos::verb)) {
      if (wordnet_.synset(sense.id).topic == motion_topic) count += sense.count;
    }
    return count;
  });
}

// The word's commonest sense and its hypernyms.
const std::vector<SynsetId>& Lexicon::lineage(const std::string& lemma, Pos pos) const {
  return lineages_.get((pos == Pos::noun ? "n" : "v") + lemma,
                       [&] { return wordnet_.ancestors(wordnet_.sense(lemma, pos, 1)); });
}

bool Lexicon::same_meaning(const std::string& verb, const std::string& other) const {
  return verb == other || is_manner_of(verb, other) || is_manner_of(other, verb);
}

bool Lexicon::is_manner_of(const std::string& verb, const std::string& general) const {
  const SynsetId wanted = lineage(general, Pos::verb)[0];
  return wanted.offset != 0 && contains(lineage(verb, Pos::verb), wanted);
}

bool Lexicon::is_kind_of(const std::string& noun, const std::string& general) const {
  const SynsetId wanted = lineage(general, Pos::noun)[0];
  return wanted.offset != 0 && contains(lineage(noun, Pos::noun), wanted);
}

std::vector<std::string> Lexicon::names_of(const std::string& noun) const {
  std::vector<std::string> names = {noun};
  const std::vector<SynsetId>& senses = lineage(noun, Pos::noun);
  for (const SynsetId sense : std::span(senses).first(std::min<std::size_t>(2, senses.size()))) {
    for (std::string& word : wordnet_.synset(sense).words) names.push_back(std::move(word));
  }
  return names;
}

const NounTypes& Lexicon::noun(const std::string& lemma) const {
  return noun_types_.get(lemma, [&] {
    NounTypes types;
    const auto consider = [&](const std::string& type) {
      if (types.usual.empty()) types.usual = type;
      if (types.place.empty() && among(type, "place region building room")) types.place = type;
    };
    if (const auto found = nouns_.find(lemma); found != nouns_.end()) {
      consider(found->second);
      return types;
    }
    const std::vector<Sense> senses = wordnet_.senses(lemma, Pos::noun);
    for (const Sense& sense : senses) {
      // "Baker" the person and "Turkey" the country are no reading of the common noun.
      const bool proper = !contains(wordnet_.synset(sense.id).words, lemma);
      if (&sense == senses.data()) types.proper = proper;
      const std::string type = proper == types.proper ? anchor_above(sense.id) : "";
      consider(type);
      types.person = types.person || type == "person";
      const bool common = 2 * sense.count + 2 >= senses[0].count;
      if (types.thing.empty() && common && among(type, "portable container furniture fixture clothing"))
        types.thing = type;
      if (types.usual.empty() &&
          sense.count > 2 * senses[std::min<std::size_t>(1, senses.size() - 1)].count + 5)
        consider("notion");
    }
    if (!senses.empty()) consider("notion");
    types.rare = wordnet_.frequency(lemma, Pos::noun) < 3;
    return types;
  });
}

std::optional<Quality> Lexicon::listed_quality(const std::string& word) const {
  const auto found = qualities_.find(word);
  return found == qualities_.end() ? std::nullopt : std::optional(found->second);
}

// Of two opposites, the first in the alphabet names the quality.
Quality Lexicon::by_antonym(const std::string& adjective) const {
  const Synset senses = wordnet_.synset(wordnet_.sense(adjective, Pos::adjective, 1));
  const auto opposite = std::ranges::find(senses.pointers, "!", &Synset::Pointer::symbol);
  if (opposite == senses.pointers.end() || noun(adjective).usual == "colour") return {adjective, true};
  const std::string other = wordnet_.synset(opposite->target).words[0];
  return other < adjective ? Quality{other, false} : Quality{adjective, true};
}

const Quality& Lexicon::quality(const std::string& adjective) const {
  return adjectives_.get(adjective,
                         [&] { return listed_quality(adjective).value_or(by_antonym(adjective)); });
}

const Quality& Lexicon::scale(const std::string& comparative) const {
  return comparatives_.get(comparative, [&] {
    std::string base = wordnet_.lemma(comparative, Pos::adjective);
    // WordNet lists "larger" and "older" as adjectives of their own.
    for (const std::size_t ending : {2, 1}) {
      const std::string stem =
          comparative.substr(0, comparative.size() - std::min(ending, comparative.size()));
      if (base == comparative && base.ends_with("er") && wordnet_.has(stem, Pos::adjective)) base = stem;
    }
    const auto found = scales_.find(base);
    return found != scales_.end() ? found->second : by_antonym(base.empty() ? comparative : base);
  });
}

}  // namespace lpf::text
