#include "filters/text/english/tokens.hpp"

#include <charconv>
#include <optional>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

struct WordClass {
  Tag tag;
  std::string_view words;
};

constexpr std::array<WordClass, 12> closed_classes = {{
    {Tag::pronoun,
     "i me you he him she it we us they them myself yourself himself herself itself ourselves themselves "
     "someone somebody something anyone anybody anything everyone everybody everything nobody no_one nothing "
     "each_other hers mine theirs yours ours"},
    {Tag::possessive, "my your his her its our their"},
    {Tag::determiner,
     "the a an this these those some any each every no another all both several many much more most a_few "
     "a_lot_of lots_of a_couple_of a_pair_of how_many how_much half"},
    {Tag::auxiliary,
     "am is are was were be been being has have had having do does did will would shall should could may "
     "might "
     "must can"},
    {Tag::negation, "not never no_longer neither"},
    {Tag::preposition,
     "to into onto in on at from of with without by for through across along around over under underneath "
     "beneath below above behind beside between among near inside outside within toward towards off up down "
     "out "
     "against upon via during about than past throughout atop aboard despite except like out_of off_of "
     "next_to "
     "in_front_of on_top_of away_from instead_of because_of close_to inside_of outside_of along_with "
     "together_with on_to due_to north_of south_of east_of west_of to_the_left_of to_the_right_of "
     "to_the_north_of to_the_south_of to_the_east_of to_the_west_of rather_than"},
    {Tag::conjunction, "and or but so nor as_well_as"},
    {Tag::subordinator,
     "before after while because if unless until till since although though as once whenever whether "
     "as_soon_as so_that even_though in_case by_the_time"},
    {Tag::question, "who whom whose what which that where when why how"},
    {Tag::adverb,
     "then there here again away back later afterwards afterward now still also just already soon finally "
     "too "
     "very "
     "together upstairs downstairs indoors outdoors either only almost nearly instead first yet ever even "
     "always often meanwhile however earlier ago else anymore yesterday today tomorrow tonight "
     "at_first at_last at_once in_the_end at_the_end at_the_start at_the_beginning in_the_beginning "
     "right_now "
     "right_away after_that following_that after_this before_that by_mistake by_accident on_foot any_more "
     "all_the_way for_a_while after_a_while a_little a_bit of_course next_door in_total once_more please "
     "at_the_end_of_the_story at_the_start_of_the_story at_the_beginning_of_the_story at_the_moment "
     "for_now for_the_moment at_present so_far by_now these_days as_usual as_well after_all at_that_point "
     "this_time a_second_time back_and_forth in_fact in_the_meantime"},
    {Tag::genitive, "'s"},
    {Tag::comma, ", ; : - ( )"},
}};

constexpr std::string_view numbers =
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty";

std::optional<Tag> closed_class(std::string_view word) {
  for (const WordClass& entry : closed_classes) {
    if (among(word, entry.words)) return entry.tag;
  }
  return std::nullopt;
}

void add_word(std::string_view word, std::vector<std::string>& words) {
  const std::size_t mark = word.rfind('\'');
  const std::string_view stem = word.substr(0, mark);
  const std::string ending = mark == std::string_view::npos ? "-" : lower(word.substr(mark + 1));
  const std::string base = lower(stem);
  const auto add = [&](std::string_view first, std::string_view second) {
    words.emplace_back(first);
    words.emplace_back(second);
  };
  if (lower(word) == "cannot") return add("can", "not");
  if (ending == "t") {
    return add(base == "won" ? "will" : base == "can" ? stem : stem.substr(0, stem.size() - 1), "not");
  }
  if (ending == "s" && among(base, "he she it that there here who what where")) return add(stem, "is");
  if (ending == "s" || (ending.empty() && base.ends_with('s'))) return add(stem, "'s");
  for (const auto& [brief, full] :
       {std::pair("m", "am"), {"re", "are"}, {"ve", "have"}, {"ll", "will"}, {"d", "had"}}) {
    if (ending == brief) return add(stem, full);
  }
  words.emplace_back(ending.empty() ? stem : word);
}

std::vector<std::string> words_of(std::string_view sentence) {
  std::vector<std::string> words;
  for (std::string_view piece : split(sentence, " \t\"*_")) {
    if (piece.starts_with('(')) words.emplace_back(",");
    piece.remove_prefix(std::min(piece.find_first_not_of("('#"), piece.size()));
    const std::size_t end = piece.find_last_not_of(".,;:!?)") + 1;
    if (end > 0) add_word(piece.substr(0, end), words);
    if (piece.find_first_of(",;:)", end) != std::string_view::npos) words.emplace_back(",");
  }
  return words;
}

void classify(Token& token, bool capital_tells, const WordNet& wordnet) {
  const auto counted = split(numbers);
  const char* end = token.word.data() + token.word.size();
  if (const auto closed = closed_class(token.word)) {
    token.tag = *closed;
    if (token.word.starts_with("to the ")) token.word.erase(0, 7);
    if (token.tag == Tag::auxiliary) token.lemmas[1] = wordnet.lemma(token.word, Pos::verb);
    if (capital_tells && is_capital(token.text[0]) && among(token.word, "will may")) token.tag = Tag::name;
  } else if (const auto tens = split("dozen thirty forty fifty"); contains(tens, token.word)) {
    token.tag = Tag::number;
    token.value = std::array{12, 30, 40, 50}[std::ranges::find(tens, token.word) - tens.begin()];
  } else if (contains(counted, token.word)) {
    token.tag = Tag::number;
    token.value = static_cast<int>(std::ranges::find(counted, token.word) - counted.begin());
  } else if (const char* rest = std::from_chars(token.word.data(), end, token.value).ptr;
             rest == end || (*rest == ':' && rest != token.word.data())) {
    token.tag = Tag::number;
  } else {
    for (const Pos pos : {Pos::noun, Pos::verb, Pos::adjective, Pos::adverb}) {
      token.lemmas[static_cast<std::size_t>(pos)] = wordnet.lemma(token.word, pos);
    }
    const bool known = std::ranges::any_of(token.lemmas, [](auto& lemma) { return !lemma.empty(); });
    const bool acronym = token.text.size() > 1 && is_capital(token.text[1]);
    const bool title = among(token.word, "mr mrs ms dr");
    token.open = !title && (!is_capital(token.text[0]) || acronym || (known && !capital_tells));
    token.tag = token.open ? Tag::noun : Tag::name;
  }
}

// Words that belong to two classes, told apart by their neighbours.
void settle(std::vector<Token>& tokens, std::size_t i) {
  Token& token = tokens[i];
  const Token* last = i > 0 ? &tokens[i - 1] : nullptr;
  const Token* next = i + 1 < tokens.size() ? &tokens[i + 1] : nullptr;
  const bool determined = last != nullptr && (last->tag == Tag::possessive || among(last->word, "the a an"));
  const bool before_word = next != nullptr && (next->open || next->tag == Tag::name);
  if ((among(token.word, "can will past inside outside while mine") || token.tag == Tag::adverb) &&
      determined && last->word != "her") {
    token.tag = (token.tag == Tag::adverb && token.word != "back") || (before_word && token.word != "can")
                    ? Tag::modifier
                    : Tag::noun;
  } else if (token.word == "can" && last != nullptr && among(last->word, "trash garbage watering tin soda")) {
    token.tag = Tag::noun;
  } else if (token.word == "like" && last != nullptr &&
             (last->tag == Tag::negation || last->tag == Tag::name ||
              among(last->word, "would i you we they"))) {
    token.tag = Tag::verb;
  } else if (token.word == "so" && next != nullptr && next->can_be(Pos::adjective) && i > 0 &&
             last->tag == Tag::auxiliary) {
    token.tag = Tag::adverb;
  }
}

}  // namespace

std::vector<Token> tokenize(std::string_view sentence, const WordNet& wordnet) {
  constexpr std::size_t longest_phrase = 6;
  const std::vector<std::string> words = words_of(sentence);
  std::vector<Token> tokens;
  for (std::size_t i = 0; i < words.size();) {
    Token& token = tokens.emplace_back(Token{.text = words[i]});
    std::size_t length = 1;
    std::string phrase = words[i];
    for (std::size_t n = 2; n <= longest_phrase && i + n <= words.size(); ++n) {
      phrase += ' ' + words[i + n - 1];
      if (closed_class(lower(phrase))) std::tie(token.text, length) = std::pair(phrase, n);
    }
    token.word = lower(token.text);
    const bool will_as_subject = i == 0 && !sentence.ends_with('?') && among(token.word, "will may");
    classify(token, i > 0 || will_as_subject, wordnet);
    i += length;
  }
  for (std::size_t i = 0; i < tokens.size(); ++i) settle(tokens, i);
  return tokens;
}

std::string number_word(std::size_t number) {
  const auto words = split(numbers);
  return number < words.size() ? std::string(words[number]) : std::to_string(number);
}

}  // namespace lpf::text
