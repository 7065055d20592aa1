#include "filters/text/process/translate.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <map>
#include <set>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

constexpr std::size_t most_places = 3;

// PDDL names for phrases, which stay distinct whatever the phrases hold.
class ObjectNames {
 public:
  std::string name(const std::string& phrase, const std::string& type) {
    const auto [entry, added] = names_.try_emplace({phrase, type});
    if (!added) return entry->second;
    std::string stem = lower(phrase);
    std::ranges::replace_if(stem, [](char letter) { return !absl::ascii_isalnum(letter); }, '-');
    if (!absl::ascii_isalpha(stem[0])) stem.insert(0, type + "-");
    std::string& name = entry->second = stem;
    for (int n = 2; !taken_.insert(name).second; ++n) name = fmt::format("{}-{}", stem, n);
    declarations_ += fmt::format("\n    {} - {}", name, type);
    return name;
  }
  [[nodiscard]] const std::string& declarations() const { return declarations_; }

 private:
  std::map<std::pair<std::string, std::string>, std::string> names_ = {{{"", "place"}, "somewhere"}};
  std::set<std::string> taken_ = {"somewhere"};
  std::string declarations_;
};

class Translator {
 public:
  Translator(const Reading& reading, const OutcomeWeights& weights) : reading_(reading), weights_(weights) {}

  Translation run(const Process& process) {
    Translation translation;
    std::string start;
    for (const std::string& entity : process.entities)
      translation.threads.push_back({objects_.name(entity, "entity")});
    for (std::size_t entity = 0; entity < process.entities.size(); ++entity) {
      Translation::Thread& thread = translation.threads[entity];
      thread.moments.resize(process.sentences.size() + 1);
      start += "\n    " + prior(entity, thread);
      for (std::size_t moment = 1; moment < thread.moments.size(); ++moment) add_step(entity, moment, thread);
    }
    translation.problem =
        fmt::format("(define (problem story)\n  (:domain process)\n  (:objects{})\n  (:init{}))\n",
                    objects_.declarations(), start);
    return translation;
  }

 private:
  using Shares = std::vector<std::pair<std::string, double>>;

  // The likeliest few, as objects whose shares sum to 1.
  Shares places(std::size_t entity, std::size_t moment, Change change, Translation::Thread& thread) {
    Shares shares = weights_.locations(place_candidates(reading_, entity, moment, change));
    shares.resize(std::min(shares.size(), most_places));
    double total = 0;
    for (const auto& [location, share] : shares) total += share;
    std::vector<Translation::Place>& listed = thread.moments[moment].places;
    for (auto& [name, share] : shares) {
      const std::string object = objects_.name(name, "place");
      if (!std::ranges::contains(listed, object, &Translation::Place::object))
        listed.push_back({object, name});
      name = object;
      share /= total;
    }
    return shares;
  }

  std::string prior(std::size_t entity, Translation::Thread& thread) {
    const double present = weights_.chances(change_cues(reading_, entity, 0), true)[1];
    std::string text = "(probabilistic";
    for (const auto& [place, share] : places(entity, 0, Change::present, thread)) {
      text += fmt::format("\n      {0:.12f} (and (present {1}) (arrived {1}) (at {1} {2}))", present * share,
                          thread.object, place);
    }
    return text + ")";
  }

  void add_step(std::size_t entity, std::size_t moment, Translation::Thread& thread) {
    const PerOutcome chances = weights_.chances(change_cues(reading_, entity, moment), false);
    const Shares made = places(entity, moment, Change::create, thread);
    const Shares moved = places(entity, moment, Change::move, thread);
    std::string text = "(probabilistic";
    for (std::size_t o = 0; o < outcomes.size(); ++o) {
      const Outcome& outcome = outcomes[o];
      if (!arrives(outcome.change)) {
        text += fmt::format("\n  {:.12f} ({} {})", chances[o], outcome.action, thread.object);
        continue;
      }
      for (const auto& [place, share] : outcome.change == Change::move ? moved : made) {
        text +=
            fmt::format("\n  {:.12f} ({} {} {})", chances[o] * share, outcome.action, thread.object, place);
      }
    }
    thread.moments[moment].step = text + ")\n";
  }

  const Reading& reading_;
  const OutcomeWeights& weights_;
  ObjectNames objects_;
};

}  // namespace

std::string Translation::trace(const Process& process) const {
  std::string text;
  for (std::size_t s = 0; s < process.sentences.size(); ++s) {
    text += fmt::format("; {}\n", replaced(replaced(process.sentences[s], '\n', ' '), '\r', ' '));
    for (const Thread& thread : threads) text += thread.moments[s + 1].step;
  }
  return text;
}

Translation translate(const Process& process, const Reading& reading, const OutcomeWeights& weights) {
  return Translator(reading, weights).run(process);
}

}  // namespace lpf::text
