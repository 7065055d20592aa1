// Chunks to clauses, by recursive descent. It never fails: what does not fit is counted as a fault,
// and the count ranks one tagging of a sentence against another.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include "filters/text/english/chunks.hpp"

namespace lpf::text {

class ClauseBuilder {
 public:
  ClauseBuilder(std::span<const Token> tokens, Chunks chunks, bool question);

  Parse build();
  [[nodiscard]] double faults() const { return faults_; }

 private:
  using Kind = Chunk::Kind;

  // What a clause knows before its verb.
  struct Opening {
    Clause clause;
    std::vector<const Chunk*> auxiliaries;
    std::optional<Phrase> gap;  // the antecedent or question word that the clause lacks
    bool finite = true;
    bool nested = false;  // within a clause that goes on afterwards
  };

  [[nodiscard]] const Chunk& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool at(Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  [[nodiscard]] bool at(std::string_view words, std::size_t ahead = 0) const;
  [[nodiscard]] bool at_verb(std::size_t ahead = 0) const;
  [[nodiscard]] bool at_participle(std::size_t ahead = 0) const;
  [[nodiscard]] bool at_clause(std::size_t ahead = 0) const;
  [[nodiscard]] std::size_t past_adverbs(std::size_t ahead) const;
  const Chunk& take() { return chunks_[at_++]; }

  // grammar.cpp: clauses and how they join.
  int clause(Opening opening);
  void front(Opening& opening);
  void invert(Opening& opening);
  void subject(Opening& opening);
  int predicates(const Opening& opening);
  void subordinate(int parent, bool nested);
  void relative(const Phrase& antecedent, int parent, bool nested);
  void dependent(int parent, const std::string& link, Phrases subject, bool nested);
  void adopt(int first, int parent);

  // predicate.cpp: one verb and what follows it.
  int predicate(Opening opening);
  void verb_group(Opening& opening);
  bool modifier(Clause& clause);
  bool complement(int index, Opening& opening);
  bool noun_complement(int index, const Opening& opening);
  void preposition(int index, Opening& opening);
  bool verbal_complement(int index, const Opening& opening);
  bool continuation(int index, const Opening& opening);
  Phrases phrases(Clause& clause, bool before_verb);
  void finish(Clause& clause, const Opening& opening);
  [[nodiscard]] const Phrase* phrase_before() const;

  std::span<const Token> tokens_;
  std::vector<Chunk> chunks_;
  bool question_;
  std::size_t at_ = 0;
  double faults_;
  Parse parse_;
  std::vector<Phrases> surface_subjects_;  // of each clause, before a passive is undone
};

// moods.cpp: passes wishes, conditions, reports and negation down to the clauses under them.
void spread_moods(std::vector<Clause>& clauses);

// Whether a verb can be followed by a clause that it reports.
bool takes_clause(std::string_view verb);

}  // namespace lpf::text
