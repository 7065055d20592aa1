#include "filters/text/english/linkages.hpp"

#include <link-grammar/link-includes.h>

#include "filters/logic/errors.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

// Parsing takes cubic time, and more with each word left out. Limits on size keep it short, where a
// limit on time would make the result depend on the machine's load.
constexpr std::size_t most_words = 40;
constexpr std::size_t most_words_with_nulls = 20;
constexpr int most_linkages = 24;

// The handler is kept for each thread.
void silence() {
  lg_error_set_handler([](lg_errinfo*, void*) {}, nullptr);
}

template <typename Value, typename Free>
auto owned(Value* value, Free free) {
  return std::unique_ptr<Value, Free>(value, free);
}

// The "v-d" of "walked.v-d".
std::string_view subscript(std::string_view word) {
  const std::size_t dot = word.rfind('.');
  return dot == std::string_view::npos ? "" : word.substr(dot + 1);
}

Tag tag_of(std::string_view subscript, const Token& token) {
  const std::string_view kind = subscript.substr(0, 1);
  if (among(kind, "v w q g")) return Tag::verb;
  if (kind == "a") return Tag::adjective;
  if (among(kind, "e r") || (kind.empty() && token.can_be(Pos::adverb))) return Tag::adverb;
  return Tag::noun;
}

// `starts` holds where each token starts in the text that was parsed.
std::vector<Tag> read_linkage(Linkage linkage, const std::vector<std::size_t>& starts,
                              std::vector<Token>& tokens) {
  const std::size_t words = linkage_get_num_words(linkage);
  std::vector<bool> modifies(words);
  for (std::size_t link = 0; link < linkage_get_num_links(linkage); ++link) {
    const std::string_view label = linkage_get_link_label(linkage, link);
    if (among(label.substr(0, label.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ")), "A AN")) {
      modifies[linkage_get_link_lword(linkage, link)] = true;
    }
  }
  std::vector<Tag> tags;
  tags.reserve(tokens.size());
  for (const Token& token : tokens) tags.push_back(token.tag);
  for (std::size_t word = 1; word + 1 < words; ++word) {
    const auto found = std::ranges::find(starts, linkage_get_word_byte_start(linkage, word));
    if (found == starts.end()) continue;
    const auto i = static_cast<std::size_t>(found - starts.begin());
    const std::string_view kind = subscript(linkage_get_word(linkage, word));
    if (among(kind, "m n-m")) tokens[i].gender = Gender::male;
    if (among(kind, "f n-f")) tokens[i].gender = Gender::female;
    if (!tokens[i].open) continue;
    tags[i] = modifies[word] ? Tag::modifier : tag_of(kind, tokens[i]);
    if (among(kind, "m f b") && is_capital(tokens[i].text[0])) tags[i] = Tag::name;
  }
  return tags;
}

}  // namespace

LinkGrammar::LinkGrammar() {
  silence();
  Dictionary dictionary = dictionary_create_lang("en");
  if (dictionary == nullptr) {
    throw InputError(
        "lpf: link-grammar's English dictionary is missing; install link-grammar-dictionaries-en");
  }
  dictionary_.reset(dictionary, dictionary_delete);
}

std::vector<Tagging> LinkGrammar::taggings(std::vector<Token>& tokens, bool question) const {
  if (tokens.empty() || tokens.size() > most_words) return {};
  silence();
  std::string text;
  std::vector<std::size_t> starts;
  for (const Token& token : tokens) {
    if (!text.empty() && token.tag != Tag::genitive) text += ' ';
    starts.push_back(text.size());
    // These add nothing to the other words' classes, and they multiply the linkages.
    if (!among(token.word, "either following_that after_that")) text += token.text;
  }
  text += question ? "?" : ".";

  const auto options = owned(parse_options_create(), parse_options_delete);
  parse_options_set_verbosity(options.get(), 0);
  parse_options_set_spell_guess(options.get(), 0);
  parse_options_set_repeatable_rand(options.get(), true);
  parse_options_set_max_parse_time(options.get(), -1);
  parse_options_set_linkage_limit(options.get(), 100);
  parse_options_set_max_null_count(options.get(), tokens.size() <= most_words_with_nulls ? 2 : 0);
  const auto sentence = owned(sentence_create(text.c_str(), dictionary_.get()), sentence_delete);
  const int found = sentence ? sentence_parse(sentence.get(), options.get()) : 0;

  std::vector<Tagging> result;
  for (int i = 0; i < std::min(found, most_linkages); ++i) {
    const auto linkage = owned(linkage_create(i, sentence.get(), options.get()), linkage_delete);
    if (!linkage) continue;
    std::vector<Tag> tags = read_linkage(linkage.get(), starts, tokens);
    if (std::ranges::contains(result, tags, &Tagging::tags)) continue;
    const double cost = sentence_disjunct_cost(sentence.get(), i) - sentence_disjunct_cost(sentence.get(), 0);
    result.push_back({std::move(tags), cost});
  }
  return result;
}

}  // namespace lpf::text
