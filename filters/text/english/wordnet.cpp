#include "filters/text/english/wordnet.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>

#include "filters/logic/errors.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

constexpr std::array<std::string_view, 4> pos_names = {"noun", "verb", "adj", "adv"};

// Regular inflections, as ending>replacement.
constexpr std::array<std::string_view, 4> endings = {
    "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y oes>o", "s> ies>y es> ed>e ed> ing>e ing>",
    "er> est> er>e est>e", ""};

std::size_t slot(Pos pos) {
  return static_cast<std::size_t>(pos);
}

int number(std::string_view digits, int base = 10) {
  int value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return value;
}

std::string_view line_at(std::string_view text, std::size_t start) {
  return text.substr(start, text.find('\n', start) - start);
}

// The lines of a sorted file that start with a prefix.
std::vector<std::string_view> lines_with(std::string_view text, std::string_view prefix) {
  std::size_t low = 0;
  for (std::size_t high = text.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    const std::size_t start = middle == 0 ? 0 : text.rfind('\n', middle - 1) + 1;
    if (text.substr(start, prefix.size()) < prefix) {
      low = start + line_at(text, start).size() + 1;
    } else {
      high = start;
    }
  }
  std::vector<std::string_view> lines;
  for (; low < text.size() && text.substr(low).starts_with(prefix); low += lines.back().size() + 1) {
    lines.push_back(line_at(text, low));
  }
  return lines;
}

std::vector<std::string_view> entry(std::string_view text, std::string_view word) {
  if (word.empty()) return {};
  const auto lines = lines_with(text, replaced(word, ' ', '_') + ' ');
  return lines.empty() ? lines : split(lines[0]);
}

struct Tally {
  int topic, word_id, count;
};

// Lines are "lemma%type:topic:id:head:id number count"; type 5 is an adjective too.
std::vector<Tally> tallies(std::string_view text, std::string_view lemma, Pos pos) {
  std::vector<Tally> found;
  for (const std::string_view line : lines_with(text, replaced(lemma, ' ', '_') + '%')) {
    const auto fields = split(line.substr(lemma.size() + 1), ": ");
    const int type = number(fields[0]);
    if ((type == 5 ? 3 : type) == static_cast<int>(pos) + 1) {
      found.push_back({number(fields[1]), number(fields[2]), number(fields.back())});
    }
  }
  return found;
}

}  // namespace

WordNet::File WordNet::map(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const auto size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) {
    throw InputError(
        fmt::format("{}: cannot read WordNet; install wordnet-base or set WNSEARCHDIR", path.string()));
  }
  const auto* bytes = static_cast<const char*>(start);
  return {{bytes, [start, size](const char*) { munmap(start, size); }}, {bytes, size}};
}

WordNet::WordNet(std::filesystem::path folder) {
  if (folder.empty()) {
    const char* chosen = std::getenv("WNSEARCHDIR");
    folder = chosen != nullptr ? chosen : LPF_WORDNET_DIR;
  }
  for (std::size_t i = 0; i < pos_names.size(); ++i) {
    index_[i] = map(folder / fmt::format("index.{}", pos_names[i]));
    data_[i] = map(folder / fmt::format("data.{}", pos_names[i]));
    exceptions_[i] = map(folder / fmt::format("{}.exc", pos_names[i]));
  }
  counts_ = map(folder / "cntlist.rev");
}

bool WordNet::has(std::string_view lemma, Pos pos) const {
  return !entry(index_[slot(pos)].text, lemma).empty();
}

int WordNet::frequency(std::string_view lemma, Pos pos) const {
  int total = 0;
  for (const Tally& tally : tallies(counts_.text, lemma, pos)) total += tally.count;
  return total;
}

std::string WordNet::lemma(std::string_view word, Pos pos) const {
  std::vector<std::string> forms;
  const auto irregular = entry(exceptions_[slot(pos)].text, word);
  for (std::size_t i = 1; i < irregular.size(); ++i) forms.push_back(replaced(irregular[i], '_', ' '));
  if (irregular.empty() && !word.ends_with("ss")) {
    for (const std::string_view rule : split(endings[slot(pos)])) {
      const std::string_view ending = rule.substr(0, rule.find('>'));
      if (word.size() <= ending.size() + 1 || !word.ends_with(ending)) continue;
      forms.emplace_back(word.substr(0, word.size() - ending.size())).append(rule.substr(ending.size() + 1));
      // "hoped" is never a form of "hop", whose own past would be listed as irregular.
      if (pos == Pos::verb && has(forms.back(), pos)) break;
    }
  }
  forms.emplace_back(word);
  std::string best;
  int most = -1;
  for (const std::string& form : forms) {
    const int count = has(form, pos) ? frequency(form, pos) : -1;
    if (count > most) std::tie(best, most) = std::pair(form, count);
  }
  return best;
}

std::vector<SynsetId> WordNet::synsets_of(std::string_view lemma, Pos pos) const {
  const auto fields = entry(index_[slot(pos)].text, lemma);
  std::vector<SynsetId> ids;
  if (fields.empty()) return ids;
  for (std::size_t i = fields.size() - number(fields[2]); i < fields.size(); ++i) {
    ids.push_back({pos, static_cast<std::uint32_t>(number(fields[i]))});
  }
  return ids;
}

std::vector<Sense> WordNet::senses(std::string_view lemma, Pos pos) const {
  const std::vector<Tally> counts = tallies(counts_.text, lemma, pos);
  std::vector<Sense> found;
  for (const SynsetId id : synsets_of(lemma, pos)) {
    Sense& sense = found.emplace_back(Sense{id});
    if (counts.empty()) continue;
    const Synset set = synset(id);
    for (std::size_t i = 0; i < set.words.size(); ++i) {
      if (lower(set.words[i]) != lemma) continue;
      for (const Tally& tally : counts) {
        if (tally.topic == set.topic && tally.word_id == set.word_ids[i]) sense.count = tally.count;
      }
    }
  }
  return found;
}

SynsetId WordNet::sense(std::string_view lemma, Pos pos, std::size_t number) const {
  const std::vector<SynsetId> ids = synsets_of(lemma, pos);
  return number >= 1 && number <= ids.size() ? ids[number - 1] : SynsetId{};
}

Synset WordNet::synset(SynsetId id) const {
  if (id.offset == 0) return {};
  const std::string_view line = line_at(data_[slot(id.pos)].text, id.offset);
  const auto fields = split(line.substr(0, line.find('|')));
  Synset set{.topic = number(fields[1])};
  std::size_t at = 4;
  for (int left = number(fields[3], 16); left > 0; --left, at += 2) {
    set.words.push_back(replaced(fields[at].substr(0, fields[at].find('(')), '_', ' '));
    set.word_ids.push_back(number(fields[at + 1], 16));
  }
  for (int left = number(fields[at++]); left > 0; --left, at += 4) {
    const char letter = fields[at + 2][0];
    const auto pos = static_cast<Pos>(std::string_view("nvar").find(letter == 's' ? 'a' : letter));
    set.pointers.push_back({fields[at], {pos, static_cast<std::uint32_t>(number(fields[at + 1]))}});
  }
  return set;
}

std::vector<SynsetId> WordNet::ancestors(SynsetId id) const {
  std::vector<SynsetId> found = {id};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Synset::Pointer& pointer : synset(found[i]).pointers) {
      if (pointer.symbol[0] == '@' && !contains(found, pointer.target)) found.push_back(pointer.target);
    }
  }
  return found;
}

bool WordNet::is_a(SynsetId id, SynsetId ancestor) const {
  return contains(ancestors(id), ancestor);
}

}  // namespace lpf::text
