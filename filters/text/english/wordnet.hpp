// WordNet 3.0, read in place from its database files. Nothing is cached, so threads can share it.
//
//   WordNet wordnet;
//   wordnet.lemma("mice", Pos::noun);                               // "mouse"
//   wordnet.is_a(wordnet.senses("kitchen", Pos::noun)[0].id, wordnet.sense("room", Pos::noun, 1));
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace lpf::text {

enum class Pos : std::uint8_t { noun, verb, adjective, adverb };

struct SynsetId {
  Pos pos = Pos::noun;
  std::uint32_t offset = 0;  // 0: no such synset
  auto operator<=>(const SynsetId&) const = default;
};

struct Synset {
  struct Pointer {
    std::string_view symbol;  // as in wninput(5): "@" hypernym, "!" antonym, "&" similar, "+" derived
    SynsetId target;
  };
  int topic = 0;                   // the lexicographer file, as in lexnames(5): 38 is verb.motion
  std::vector<std::string> words;  // in WordNet's own letter case, with spaces
  std::vector<int> word_ids;       // with the topic, these make the words' sense keys
  std::vector<Pointer> pointers;
};

struct Sense {
  SynsetId id;
  int count = 0;  // in the sense-tagged corpus
};

class WordNet {
 public:
  // Without a folder: $WNSEARCHDIR, or else the one found at build time. Throws InputError.
  explicit WordNet(std::filesystem::path folder = {});

  // Words are in lower case, and may hold spaces ("wake up").
  [[nodiscard]] bool has(std::string_view lemma, Pos pos) const;
  // The likeliest base form, or "" if the word cannot be this part of speech.
  [[nodiscard]] std::string lemma(std::string_view word, Pos pos) const;
  // How often the lemma was tagged as this part of speech.
  [[nodiscard]] int frequency(std::string_view lemma, Pos pos) const;

  // Commonest first.
  [[nodiscard]] std::vector<Sense> senses(std::string_view lemma, Pos pos) const;
  // Numbered from 1, as WordNet's browser does.
  [[nodiscard]] SynsetId sense(std::string_view lemma, Pos pos, std::size_t number) const;
  [[nodiscard]] Synset synset(SynsetId id) const;

  // The synset itself and all its hypernyms, nearest first.
  [[nodiscard]] std::vector<SynsetId> ancestors(SynsetId id) const;
  [[nodiscard]] bool is_a(SynsetId id, SynsetId ancestor) const;

 private:
  struct File {
    std::shared_ptr<const char> mapping;
    std::string_view text;
  };
  static File map(const std::filesystem::path& path);
  [[nodiscard]] std::vector<SynsetId> synsets_of(std::string_view lemma, Pos pos) const;

  std::array<File, 4> index_, data_, exceptions_;
  File counts_;
};

}  // namespace lpf::text
