// Counts how often objects and locations are named near each other in plain text.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "filters/model/domain.hpp"
#include "filters/text/locations/assertions.hpp"

namespace lpf::text {

// A two-by-two table over the words of the corpus.
struct Nearness {
  double words = 0;
  double object = 0;    // words that name the object
  double location = 0;  // words that are near a mention of the location
  double both = 0;

  [[nodiscard]] double by_chance() const { return object * location / words; }
};

class NearnessCounter {
 public:
  // Objects and locations are the nouns that WordNet classes so, and the terms of the assertions.
  NearnessCounter(const WordNet& wordnet, const Assertions& assertions, std::size_t window);

  void add(std::string_view text);

  // By object and location, for the pairs that were ever near.
  [[nodiscard]] std::map<std::string, std::map<std::string, Nearness>> counts() const;

 private:
  struct Term {
    bool object = false;
    bool location = false;
    std::uint32_t name = 0;
  };
  struct Use {
    std::size_t position;
    Term term;
  };

  const std::string& lemma_of(const std::string& word);
  Term term_of(const std::string& lemma);
  [[nodiscard]] Term classify(const std::string& lemma) const;
  void count(const std::vector<Use>& uses, std::size_t length);

  const WordNet& wordnet_;
  std::size_t window_;
  std::vector<SynsetId> object_classes_, location_classes_, fixture_classes_;
  absl::flat_hash_map<std::string, std::string> lemmas_;
  absl::flat_hash_map<std::string, Term> terms_;
  Names names_;
  double words_ = 0;
  absl::flat_hash_map<std::uint32_t, double> object_uses_, location_reach_;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, double> both_;
};

}  // namespace lpf::text
