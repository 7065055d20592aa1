#include "runner/cli/learn_commands.hpp"

#ifdef LPF_TEXT

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "filters/logic/errors.hpp"
#include "filters/text/english/words.hpp"
#include "filters/text/process/tracker.hpp"
#include "filters/text/rows.hpp"
#include "filters/text/shipped.hpp"
#include "runner/cli/emit.hpp"

namespace lpf {
namespace {

using namespace text;

struct Arguments {
  std::string story;
  std::vector<std::string> entities;
  std::vector<std::string> more_entities;
  bool lines = false;
  bool json = false;
  std::string method = "auto";
  std::uint64_t particles = 0;
  std::uint64_t seed = 1;
  std::string outcomes;
  std::string emit;
};

std::vector<Sentence> split_lines(const Source& source) {
  std::vector<Sentence> sentences;
  for_each_line(source, [&](std::string_view line, std::uint32_t number) {
    std::string text;
    for (const Sentence& part : split_sentences({source.name, std::string(line)})) {
      text += (text.empty() ? "" : " ") + part.text;
    }
    sentences.push_back({text, {number, 1}});
  });
  return sentences;
}

std::vector<std::string> entities_of(const Arguments& arguments) {
  std::vector<std::string> entities;
  for (const auto* names : {&arguments.entities, &arguments.more_entities}) {
    for (const std::string& name : *names) {
      if (synonyms(name).empty()) throw InputError(fmt::format("lpf: --entity '{}' names nothing", name));
      if (!contains(entities, name)) entities.push_back(name);
    }
  }
  return entities;
}

void warn(const Source& story, std::span<const Sentence> sentences, const Process& process,
          const Reading& reading) {
  for (const std::size_t s : reading.not_understood) {
    const std::string message = fmt::format("no statement was found in '{:.60}'", sentences[s].text);
    fmt::print(stderr, "{}\n", located(story.name, sentences[s].place, message));
  }
  for (std::size_t e = 0; e < process.entities.size(); ++e) {
    if (!reading.participants[e].named_in.empty()) continue;
    fmt::print(stderr, "{}: never mentions '{}', so its history is a guess\n", story.name,
               process.entities[e]);
  }
}

void print_json(const Process& process, std::span<const History> histories) {
  using Json = nlohmann::ordered_json;
  Json entities;
  for (std::size_t e = 0; e < histories.size(); ++e) {
    for (const auto& [exists, location] : histories[e]) {
      entities[process.entities[e]].push_back(
          {{"exists", exists}, {"location", location.empty() ? Json() : Json(location)}});
    }
  }
  fmt::print("{}\n", Json{{"entities", entities}}.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string describe_change(const History& history, std::size_t moment) {
  const std::string& location = history[moment].location;
  switch (change_at(history, moment)) {
    case Change::absent:
      return "does not exist yet";
    case Change::present:
      return location.empty() ? "exists" : "is at " + location;
    case Change::create:
      return location.empty() ? "is made" : "is made at " + location;
    case Change::move:
      return location.empty() ? "moves away" : "moves to " + location;
    case Change::destroy:
      return "ceases to exist";
    default:
      return "";
  }
}

void print_changes(const Process& process, std::span<const History> histories) {
  for (std::size_t moment = 0; moment <= process.sentences.size(); ++moment) {
    fmt::print("{}\n",
               moment == 0 ? "At the start" : fmt::format("{}. {}", moment, process.sentences[moment - 1]));
    for (std::size_t e = 0; e < histories.size(); ++e) {
      const std::string change = describe_change(histories[e], moment);
      if (!change.empty()) fmt::print("     {}: {}\n", process.entities[e], change);
    }
  }
}

int track(const Arguments& arguments, const Catalogue& catalogue) {
  const Method method = find_method(catalogue.methods, arguments.method);
  const Source story = read_source(arguments.story);
  if (story.text.size() > max_process_bytes) {
    throw InputError(located(
        story.name, {}, fmt::format("is past the limit of {} KiB for a process", max_process_bytes >> 10)));
  }
  const std::vector<Sentence> sentences = arguments.lines ? split_lines(story) : split_sentences(story);
  if (sentences.empty()) throw InputError(located(story.name, {}, "holds no sentence"));
  Process process{.entities = entities_of(arguments)};
  for (const Sentence& sentence : sentences) process.sentences.push_back(sentence.text);

  const WordNet wordnet;
  const Parser parser(wordnet);
  const Tracker tracker(
      parser, wordnet,
      read_weights(arguments.outcomes.empty() ? shipped("outcomes.tsv") : read_source(arguments.outcomes)));
  const Tracking tracking =
      tracker.track(process, method, {.particles = arguments.particles, .seed = arguments.seed});
  warn(story, sentences, process, tracking.reading);
  if (!arguments.emit.empty()) {
    emit_model(arguments.emit, shipped("process.pddl").text, tracking.translation.problem,
               tracking.translation.trace(process));
  }
  arguments.json ? print_json(process, tracking.histories) : print_changes(process, tracking.histories);
  return status::done;
}

}  // namespace

Command track_command(const Catalogue& catalogue) {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "track",
      "Follow things through a short description of a process",
      "lpf track configs/processes/rain.txt --entity water \"vapor; water vapor\" cloud",
      {{"STORY", "The description, in English; - is standard input", &arguments->story, true},
       {"--entity", "What to follow; a name may list synonyms with ';'", &arguments->entities, true},
       {"NAME", "More entities", &arguments->more_entities},
       {"--lines", "Each line is one sentence", &arguments->lines},
       {"--json", "Print each entity's state at the start and after each sentence", &arguments->json},
       {"--method", "The filter; auto by default", &arguments->method},
       {"--particles", "How many, for a method that samples", &arguments->particles},
       {"--seed", "For a method that samples; 1 by default", &arguments->seed},
       {"--outcomes", "Weights from `lpf learn effects`, in place of the shipped ones", &arguments->outcomes},
       {"--emit", "Write domain.pddl, problem.pddl and trace.plan into this folder", &arguments->emit}},
      [arguments, &catalogue] { return track(*arguments, catalogue); }};
}

}  // namespace lpf

#endif
