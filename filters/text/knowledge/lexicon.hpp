// How words reach a domain: the (define (lexicon ...)) forms, widened by WordNet and VerbNet.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "filters/model/expression.hpp"
#include "filters/text/english/wordnet.hpp"
#include "filters/text/memo.hpp"

namespace lpf::text {

struct Weighted {
  std::string name;
  double weight = 1;
};

// An adjective as the presence or absence of a quality: "shut" is not `open`.
struct Quality {
  std::string name;
  bool present = true;
};

struct NounTypes {
  std::string usual;  // "" if the word is unknown
  std::string place;  // the type of its likeliest sense that is a place, or ""
  std::string thing;  // the same for an item, if that sense is about as common as the first
  bool proper = false;
  bool rare = false;    // neither listed nor seen in the tagged corpus
  bool person = false;  // in some sense
};

class Lexicon {
 public:
  explicit Lexicon(const WordNet& wordnet) : wordnet_(wordnet) {}

  // Later sections override earlier ones. Throws InputError.
  void add(std::string_view file, const Expression& section);
  // A folder of VerbNet's XML classes, whose members join the frames that name those classes.
  void add_verbnet(const std::filesystem::path& folder);

  // What follows the key in (:KIND KEY ...); null if there is no such entry.
  [[nodiscard]] const std::vector<Expression>* entry(std::string_view kind, std::string_view key) const;
  [[nodiscard]] std::span<const Expression> sections(std::string_view kind) const;
  [[nodiscard]] bool listed(std::string_view list, std::string_view word) const;

  // The frames of a verb or idiom that is listed by name, the last listed first.
  [[nodiscard]] std::span<const std::string> listed_frames(const std::string& verb) const;
  // The frames that a verb's senses reach through their hypernyms, weighted by sense counts.
  [[nodiscard]] const std::vector<Weighted>& inherited_frames(const std::string& verb) const;
  // The quality that a verb gives its object, or "".
  [[nodiscard]] std::string result_of(const std::string& verb) const;
  // How often a verb is used for moving.
  [[nodiscard]] double motion_count(const std::string& verb) const;
  [[nodiscard]] bool same_meaning(const std::string& verb, const std::string& other) const;
  [[nodiscard]] bool is_manner_of(const std::string& verb, const std::string& general) const;

  [[nodiscard]] const NounTypes& noun(const std::string& lemma) const;
  // The noun, its synonyms, and the words of its nearest hypernym.
  [[nodiscard]] std::vector<std::string> names_of(const std::string& noun) const;
  // Whether "a poodle" can be called "the dog".
  [[nodiscard]] bool is_kind_of(const std::string& noun, const std::string& general) const;

  [[nodiscard]] std::optional<Quality> listed_quality(const std::string& word) const;
  [[nodiscard]] const Quality& quality(const std::string& adjective) const;
  [[nodiscard]] const Quality& scale(const std::string& comparative) const;

  [[nodiscard]] const std::vector<Weighted>& unsaid() const { return unsaid_; }
  void allow_unsaid(const std::string& action, double chance);

 private:
  using Table = absl::flat_hash_map<std::string, std::string>;

  void add_members(std::string_view file, const Expression& section, Pos pos);
  [[nodiscard]] std::string anchor_above(SynsetId sense) const;
  [[nodiscard]] const std::vector<SynsetId>& lineage(const std::string& lemma, Pos pos) const;
  [[nodiscard]] Quality by_antonym(const std::string& adjective) const;

  const WordNet& wordnet_;
  absl::flat_hash_map<std::string, std::vector<Expression>> sections_;
  absl::flat_hash_map<std::string, absl::flat_hash_map<std::string, std::vector<Expression>>> entries_;
  absl::flat_hash_map<std::string, std::vector<std::string>> frames_, lists_;
  std::map<SynsetId, std::string> anchors_;
  Table nouns_, results_, verbnet_classes_;
  absl::flat_hash_map<std::string, Quality> qualities_, scales_;
  std::vector<Weighted> unsaid_;

  Memo<std::vector<Weighted>> inherited_;
  Memo<NounTypes> noun_types_;
  Memo<Quality> adjectives_, comparatives_;
  Memo<std::vector<SynsetId>> lineages_;
  Memo<double> motion_counts_;
};

}  // namespace lpf::text
