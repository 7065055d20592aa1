#include "filters/text/process/score.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <libstemmer.h>

#include <algorithm>
#include <memory>
#include <new>
#include <set>

namespace lpf::text {
namespace {

using Term = std::set<std::string>;  // any of these names
using Slot = std::vector<Term>;      // all of these terms

// An input, output, conversion or move.
struct Event {
  std::size_t step = 0;
  std::vector<Slot> slots;
};

class Summary {
 public:
  Summary(const Process& process, std::span<const History> histories)
      : process_(process), histories_(histories), steps_(process.sentences.size()) {}

  [[nodiscard]] std::array<std::vector<Event>, 4> parts() const {
    std::vector<Event> inputs;
    std::vector<Event> outputs;
    std::vector<Event> moves;
    for (std::size_t e = 0; e < histories_.size(); ++e) {
      const History& history = histories_[e];
      const auto any = [&](Change change, std::size_t from, std::size_t to) {
        for (std::size_t step = from; step <= to; ++step) {
          if (change_at(history, step) == change) return true;
        }
        return false;
      };
      bool input = false;
      bool output = false;
      for (std::size_t t = 1; t <= steps_; ++t) {
        const Change change = change_at(history, t);
        input |= change == Change::destroy && !any(Change::create, 1, steps_);
        output |= change == Change::create && !any(Change::destroy, 1, steps_);
        if (change != Change::move) continue;
        moves.push_back(
            {t,
             {names({e}), {{normal_place(history[t - 1].location)}}, {{normal_place(history[t].location)}}}});
      }
      if (input) inputs.push_back({0, {names({e})}});
      if (output) outputs.push_back({0, {names({e})}});
    }
    return {inputs, outputs, conversions(), moves};
  }

 private:
  [[nodiscard]] Slot names(const std::vector<std::size_t>& entities) const {
    Slot slot;
    for (const std::size_t entity : entities) {
      const std::vector<std::string> all = synonyms(process_.entities[entity]);
      slot.emplace_back(all.begin(), all.end());
    }
    return slot;
  }

  [[nodiscard]] std::vector<std::size_t> undergoing(Change change, std::size_t step) const {
    std::vector<std::size_t> entities;
    for (std::size_t e = 0; e < histories_.size(); ++e) {
      if (change_at(histories_[e], step) == change) entities.push_back(e);
    }
    return entities;
  }

  // Some things go and others come, in one step or in two steps in a row that each do only one of these.
  [[nodiscard]] std::vector<Event> conversions() const {
    std::vector<Event> events;
    for (std::size_t t = 1; t <= steps_; ++t) {
      std::size_t gone_at = t;
      std::size_t made_at = t;
      const bool goes = !undergoing(Change::destroy, t).empty();
      const bool comes = !undergoing(Change::create, t).empty();
      if (goes != comes) {
        if (t + 1 >= steps_ || !undergoing(goes ? Change::destroy : Change::create, t + 1).empty()) continue;
        ++(goes ? made_at : gone_at);
      }
      std::vector<std::size_t> gone = undergoing(Change::destroy, gone_at);
      std::vector<std::size_t> made = undergoing(Change::create, made_at);
      std::set<std::string> locations;
      for (const std::size_t e : gone) locations.insert(histories_[e][gone_at - 1].location);
      for (const std::size_t e : made) locations.insert(histories_[e][made_at].location);
      const auto& earlier = goes ? gone : made;
      std::erase_if(goes ? made : gone, [&](std::size_t e) { return std::ranges::contains(earlier, e); });
      if (gone.empty() || made.empty()) continue;
      Slot places;
      for (const std::string& location : locations) places.push_back({normal_place(location)});
      events.push_back({t, {names(gone), names(made), places}});
    }
    return events;
  }

  const Process& process_;
  std::span<const History> histories_;
  std::size_t steps_;
};

// Jaccard's index, where terms are the same if they share a name.
double likeness(const Slot& one, const Slot& other) {
  if (one == other) return 1;
  double shared = 0;
  for (const Term& a : one) {
    for (const Term& b : other) shared += std::ranges::find_first_of(a, b) != a.end() ? 1 : 0;
  }
  return shared / std::max(shared, static_cast<double>(one.size() + other.size()) - shared);
}

// The mean over the first list of each event's best match in the second.
double coverage(const std::vector<Event>& events, const std::vector<Event>& others) {
  double total = 0;
  for (const Event& event : events) {
    double best = 0;
    for (const Event& other : others) {
      if (event.step != other.step) continue;
      double sum = 0;
      for (std::size_t s = 0; s < event.slots.size(); ++s) sum += likeness(event.slots[s], other.slots[s]);
      best = std::max(best, sum / static_cast<double>(event.slots.size()));
    }
    total += best;
  }
  return events.empty() ? 1 : total / static_cast<double>(events.size());
}

void add_share(Agreement& sum, const Agreement& part, std::size_t count) {
  sum.precision += part.precision / static_cast<double>(count);
  sum.recall += part.recall / static_cast<double>(count);
}

}  // namespace

std::string normal_place(const std::string& location) {
  if (location.empty()) return "?";
  const std::string lower = absl::AsciiStrToLower(location);
  absl::string_view rest = lower;
  for (const char* article :
       {"a ", "an ", "the ", "your ", "his ", "their ", "my ", "another ", "other ", "this ", "that "}) {
    if (absl::ConsumePrefix(&rest, article)) break;
  }
  const std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer(sb_stemmer_new("porter", nullptr),
                                                                   sb_stemmer_delete);
  if (!stemmer) throw std::bad_alloc();
  const sb_symbol* stem = sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(rest.data()),
                                          static_cast<int>(rest.size()));
  if (stem == nullptr) throw std::bad_alloc();
  return {stem, stem + sb_stemmer_length(stemmer.get())};
}

ProcessScore score_process(const LabelledProcess& truth, std::span<const History> predicted) {
  const auto answers = Summary(truth.process, truth.histories).parts();
  const auto guesses = Summary(truth.process, predicted).parts();
  ProcessScore score;
  for (std::size_t part = 0; part < score.size(); ++part) {
    const double precision = coverage(guesses[part], answers[part]);
    // The published scorer takes recall to equal precision when the lists are equally long.
    const bool equally_long = guesses[part].size() == answers[part].size();
    score[part] = {precision, equally_long ? precision : coverage(answers[part], guesses[part])};
  }
  return score;
}

ProcessScore mean_score(std::span<const ProcessScore> scores) {
  ProcessScore mean;
  for (const ProcessScore& score : scores) {
    for (std::size_t part = 0; part < mean.size(); ++part) add_share(mean[part], score[part], scores.size());
  }
  return mean;
}

Agreement overall(const ProcessScore& score) {
  Agreement mean;
  for (const Agreement& part : score) add_share(mean, part, score.size());
  return mean;
}

}  // namespace lpf::text
