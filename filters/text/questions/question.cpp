#include "filters/text/questions/question.hpp"

#include <fmt/format.h>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

using Kind = Question::Kind;

constexpr std::string_view any_noun = "what which who whom thing object item one anything something";
constexpr std::string_view any_person = "who whom people person anyone anybody someone";

std::vector<Phrase*> phrases_of(Clause& clause) {
  std::vector<Phrase*> all;
  const auto add = [&](Phrases& phrases) {
    for (Phrase& phrase : phrases) all.push_back(&phrase);
  };
  add(clause.subject);
  add(clause.object);
  add(clause.indirect);
  for (Adjunct& adjunct : clause.adjuncts) add(adjunct.objects);
  return all;
}

// Many verbs only ask how things stand: "Is the door locked?", "Where is the cat sleeping?"
void reduce_to_property(Clause& clause, const std::string& word, const Lexicon& lexicon, const Cast& cast) {
  std::erase(clause.adjectives, "left");
  const bool agentless = clause.passive && clause.subject.empty();
  const bool present = clause.tense == Tense::present && clause.mood == Mood::fact;
  const bool switched = among(clause.verb, "turn switch") && among(clause.particle, "on off");
  const bool quality = (agentless || (clause.progressive && clause.object.empty())) &&
                       (word.empty() || word == "why") &&
                       (lexicon.listed_quality(clause.form) || cast.named(lexicon.quality(clause.form).name));
  const bool resting = among(clause.verb, "leave keep store locate park hide sit stand lie hang wait stay");
  const bool whereabouts = (present && (agentless || (clause.progressive && clause.object.empty())) &&
                            (word == "where" ? clause.verb != "go" : resting)) ||
                           (clause.verb == "end" && clause.particle == "up");
  const bool feeling = among(clause.verb, "feel remain seem") && clause.object.empty();
  if (!quality && !whereabouts && !feeling && !(agentless && switched)) return;
  if (quality) clause.adjectives.push_back(clause.form);
  if (agentless) std::swap(clause.subject, clause.object);
  if (!switched) clause.particle.clear();
  clause.verb = "be";
  clause.passive = false;
}

class QuestionReader {
 public:
  QuestionReader(Story& story, const Parse& parse)
      : story_(story), cast_(story.cast), lexicon_(story.knowledge.lexicon), parse_(parse) {}

  std::shared_ptr<Question> read(int index) {
    auto question = std::make_shared<Question>();
    Clause& clause = question->clause = parse_.clauses[index];
    for (const char* word : {"where", "when", "why", "how"}) {
      if (contains(clause.adverbs, word)) question->word = word;
    }
    read_complement(*question, index);
    reduce_to_property(clause, question->word, lexicon_, cast_);
    Bindings bindings;
    read_unknown(*question, bindings);
    read_moment(*question);
    const Senses senses = senses_of(clause, lexicon_);
    bind_phrases(clause, senses, lexicon_, cast_, bindings);
    read_pivot(*question, index);
    question->scene = stage(clause, senses, bindings, cast_);
    question->meaning = Interpreter(story_.knowledge, cast_).meanings(question->scene, senses)[0];
    const bool carried =
        question->meaning.frame == "bring" && clause.tense != Tense::present && !clause.progressive;
    const bool state = is_state(question->meaning) && !carried;
    // With a role unfilled no way of the frame may fit, but the question is still about that frame.

    if (!state && clause.verb != "be") question->meaning.frame = senses.frames[0].name;
    if (state) write_formula(*question);
    if (state && clause.either && !question->asked) list_options(*question);
    classify(*question, state);
    return question;
  }

 private:
  static bool is_state(const Meaning& meaning) {
    return !meaning.items.empty() && among(meaning.frame, "be have wear bring keep") &&
           std::ranges::all_of(meaning.items,
                               [](const Item& item) { return item.kind == Item::Kind::observation; });
  }

  // "What did Ann want to buy?" asks about the buying.
  void read_complement(Question& question, int index) const {
    for (const Clause& child : parse_.clauses) {
      const bool open = child.mood != Mood::fact || child.negated || question.clause.verb == "manage";
      if (child.parent != index || child.link != "to" || !open || !question.clause.adjuncts.empty() ||
          question.word == "why")
        continue;
      const Phrases gap = question.clause.object;
      question.clause = child;
      if (child.object.empty()) question.clause.object = gap;
    }
  }

  // "... before Ann left?"
  void read_pivot(Question& question, int index) {
    When& when = question.when;
    for (int i = 0; i < std::ssize(parse_.clauses); ++i) {
      const std::string& link = parse_.clauses[i].link;
      if (parse_.clauses[i].parent != index || !among(link, "before after when while once until")) continue;
      when.kind = among(link, "before until") ? When::Kind::before
                  : among(link, "after once") ? When::Kind::after
                                              : When::Kind::during;
      when.event = read(i);
      when.event->clause.mood = Mood::fact;
      // "before it was on the shelf" is "before the shelf".
      const Ids& ground = when.event->scene.roles["?goal"];
      if (when.event->clause.verb != "be" || ground.empty()) continue;
      when.ground = ground[0];
      when.event.reset();
    }
  }

  void read_unknown(Question& question, Bindings& bindings) {
    for (const Phrase* phrase : phrases_of(question.clause)) {
      const bool some = among(phrase->determiner, "a an any some") && question.word.empty() &&
                        (question.clause.verb == "be" ? phrase == question.clause.subject.data()
                                                      : among(question.clause.verb, "have hold own wear"));
      const bool any = among(phrase->head, "anyone anybody anything something") ||
                       (some && parse_.words[0].tag == Tag::auxiliary);
      if (phrase->kind != Phrase::Kind::asked && !any) continue;
      const Phrase& noun = *(question.asked = phrase->of.empty() ? *phrase : phrase->of[0]);
      question.asked->kind = any ? Phrase::Kind::pronoun : Phrase::Kind::asked;
      question.asked->determiner = phrase->determiner;
      std::string type = among(noun.head, any_person) ? "person" : lexicon_.noun(noun.head).usual;
      if (any || among(noun.head, any_noun) || type.empty() || type == "notion")
        type = type == "person" ? type : "portable";
      question.unknown = cast_.unknown(type);
      bindings[phrase->position] = {{{*question.unknown}}};
      return;
    }
  }

  void read_moment(Question& question) {
    Clause& clause = question.clause;
    When& when = question.when;
    for (const Adjunct& adjunct : clause.adjuncts) {
      if (!among(adjunct.preposition, "before after during")) continue;
      when.kind = adjunct.preposition == "before" ? When::Kind::before : When::Kind::after;
      const auto ground = cast_.resolve(adjunct.objects[0], {.kind = Slot::Kind::destination});
      if (!ground.empty()) when.ground = ground[0].ids[0];
    }
    std::erase_if(clause.adjuncts,
                  [](const Adjunct& adjunct) { return among(adjunct.preposition, "before after during"); });
    for (const std::string& adverb : clause.adverbs) {
      if (among(adverb, "first at_first originally initially earlier before in_the_beginning") ||
          adverb.starts_with("at the start") || adverb.starts_with("at the beginning")) {
        when.kind = When::Kind::start;
      }
    }
    if (when.kind == When::Kind::now && !clause.time.empty() && clause.tense != Tense::present)
      when.time = clause.time;
    // "Is there any milk?"
    if (clause.verb == "be" &&
        (question.asked || clause.subject.empty() || clause.subject[0].determiner != "the") &&
        (clause.subject.empty() || clause.subject[0].kind != Phrase::Kind::name)) {
      std::erase(clause.adverbs, "there");
    }
  }

  static void write_formula(Question& question) {
    std::vector<std::string> parts;
    parts.reserve(question.meaning.items.size());
    for (const Item& item : question.meaning.items)
      parts.push_back(item.wider.empty() ? item.formula : item.wider);
    question.formula = parts.size() == 1 ? parts[0]
                                         : fmt::format("({} {})", question.clause.either ? "or" : "and",
                                                       fmt::join(parts, " "));
    if (parts.size() == 1) question.contrary = question.meaning.items[0].contrary;
  }

  // "Is the door open or shut?"
  void list_options(Question& question) {
    const Ids& subject = question.scene.roles["?subject"];
    Interpreter interpreter(story_.knowledge, cast_);
    for (const std::string& word : question.clause.adjectives) {
      question.options.emplace_back(word, interpreter.has_quality(subject[0], lexicon_.quality(word)));
    }
    for (const Id ground : question.scene.roles["?site"]) {
      const Item item = interpreter.located(subject[0], ground);
      question.options.emplace_back(cast_[ground].text, item.wider.empty() ? item.formula : item.wider);
    }
  }

  void classify(Question& question, bool state) {
    const Clause& clause = question.clause;
    const Ids& subject = question.scene.roles["?subject"];
    const bool describes = clause.verb == "be" && !subject.empty() && subject[0] != question.unknown;
    const bool advice = clause.tense == Tense::present && !clause.subject.empty() &&
                        among(clause.subject[0].head, "i you we one");
    if (question.word == "why") {
      question.kind = Kind::reason;
    } else if (advice && (question.word == "how" || clause.verb == "do")) {
      question.kind = Kind::plan;
    } else if (describes && question.word == "where") {
      question.kind = Kind::place;
      story_.sought.insert(subject[0]);
      if (question.when.ground) story_.followed.insert(subject[0]);
    } else if (describes && !state && (question.word == "how" || question.asked)) {
      question.kind = Kind::quality;
    } else if (clause.verb == "be" && !state && question.word.empty() && !subject.empty() &&
               clause.adjuncts.empty() && clause.object.empty()) {
      question.formula = call_text("not", {call_text("gone", {cast_[subject[0]].name})});
    } else if (!state || !question.word.empty() || clause.mood == Mood::future || clause.mood == Mood::wish) {
      question.kind = Kind::event;
    }
    if (question.kind != Kind::state) return;
    if (!question.unknown) return story_.leave_open(question.formula);
    find_candidates(question);
    for (const Id id : question.candidates) {
      // Only what would be taken for false needs a prior: nobody is asleep for want of being called awake.
      if (question.formula.starts_with("(not ") &&
          (cast_.is(id, "agent") || !among(question.asked->head, any_noun))) {
        story_.leave_open(question.formula_for(cast_[id]));
      }
    }
  }

  void find_candidates(Question& question) {
    const Id unknown = *question.unknown;
    const std::string& formula = question.formula;
    const bool spatial = formula.contains("(at ") || formula.contains("(holds ");
    const char* type = cast_.is(unknown, "person")  ? "agent"
                       : !spatial                   ? "object"
                       : cast_.is(unknown, "place") ? "place"
                                                    : "thing";
    const bool any = among(question.asked->head, any_noun) || among(question.asked->head, any_person);
    Ids named;
    for (const Id id : cast_.all(type)) {
      if (!cast_[id].told || (spatial && cast_.is(id, "person") && !cast_.is(unknown, "person"))) continue;
      if (cast_.is(id, "animal") && among(question.asked->head, "people person")) continue;
      const bool fits = any || (cast_.goes_by(id, *question.asked) &&
                                std::ranges::all_of(question.asked->modifiers, [&](auto& word) {
                                  return contains(cast_[id].modifiers, word);
                                }));
      (fits ? named : question.candidates).push_back(id);
    }
    if (!named.empty() || question.counts() || question.asked->kind == Phrase::Kind::pronoun)
      question.candidates = std::move(named);
  }

  Story& story_;
  Cast& cast_;
  const Lexicon& lexicon_;
  const Parse& parse_;
};

// A question is often typed with no capital or mark.
std::string tidied(const std::string& text) {
  const std::vector<Sentence> sentences = split_sentences({"", text});
  if (sentences.empty()) throw Unanswerable("the question is empty");
  std::string sentence = sentences.back().text;
  sentence.erase(sentence.find_last_not_of("?.! \"") + 1);
  if (!sentence.empty() && sentence[0] >= 'a' && sentence[0] <= 'z')
    sentence[0] = static_cast<char>(sentence[0] - 'a' + 'A');
  return sentence + '?';
}

}  // namespace

std::string Question::formula_for(const Entity& candidate) const {
  constexpr std::string_view variable = "?answer";
  std::string text = formula;
  for (std::size_t at = 0; (at = text.find(variable, at)) != std::string::npos;)
    text.replace(at, variable.size(), candidate.name);
  return text;
}

std::shared_ptr<Question> read_question(Story& story, const std::string& text) {
  if (const std::size_t start = text.find_first_not_of(" \t\n");
      start != std::string::npos && text[start] == '(') {
    auto question = std::make_shared<Question>();
    question->kind = Kind::formula;
    story.leave_open(question->formula = lower(text));
    return question;
  }
  const std::vector<Parse>& parses = story.parser.parse(tidied(text));
  const auto is_main = [](const Clause& clause) { return clause.parent == -1; };
  if (parses.empty() || std::ranges::none_of(parses[0].clauses, is_main)) {
    throw Unanswerable(
        "the question was not understood; ask where, who, what, how many, why, or for a yes or no");
  }
  const Parse& parse = parses[0];
  if (!parse.unread.empty())
    throw Unanswerable(fmt::format("the words '{}' were not understood", fmt::join(parse.unread, " ")));
  story.cast.next_question();
  return QuestionReader(story, parse)
      .read(static_cast<int>(std::ranges::find_if(parse.clauses, is_main) - parse.clauses.begin()));
}

}  // namespace lpf::text
