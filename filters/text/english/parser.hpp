// Sentences to clauses.
//
//   WordNet wordnet;
//   Parser parser(wordnet);
//   for (const Sentence& sentence : split_sentences(source)) use(parser.parse(sentence.text));
//
// link-grammar proposes what each word is and where each noun phrase ends. Its attachments are the
// part that it most often gets wrong, so the clauses are put together here, once for each proposal,
// and the proposals are ranked by the linkage's cost, WordNet's counts and how well the clauses fit.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "filters/text/english/clause.hpp"
#include "filters/text/english/linkages.hpp"
#include "filters/text/english/tokens.hpp"
#include "filters/text/english/wordnet.hpp"
#include "filters/text/memo.hpp"

namespace lpf::text {

inline constexpr std::size_t max_sentence_words = 100;

// Takes 0.1 s to make. Threads can share one.
class Parser {
 public:
  explicit Parser(const WordNet& wordnet) : wordnet_(wordnet) {}

  // The likeliest first; none if the sentence has no words or is past max_sentence_words. With no verb
  // a parse has words but no clauses. The result lives as long as the parser.
  const std::vector<Parse>& parse(std::string_view sentence) const;

 private:
  [[nodiscard]] std::vector<Parse> parse_anew(std::string_view sentence) const;

  const WordNet& wordnet_;
  LinkGrammar grammar_;
  Memo<std::vector<Parse>> parsed_;
};

}  // namespace lpf::text
