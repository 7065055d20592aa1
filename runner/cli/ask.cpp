#include "runner/cli/ask.hpp"

#ifdef LPF_TEXT

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "filters/logic/errors.hpp"
#include "filters/text/reader.hpp"
#include "runner/cli/emit.hpp"

namespace lpf {
namespace {

using namespace text;

constexpr std::size_t most_shown = 5;

struct Arguments {
  std::string story;
  std::vector<std::string> questions;
  std::vector<std::string> domains;
  std::string commonsense, prior, locations, verbnet, method, emit;
  FilterOptions filter;
  bool json = false;
  bool explain = false;
};

KnowledgeSources read_knowledge(const Arguments& arguments) {
  const auto optional = [](const std::string& path) {
    return path.empty() ? std::nullopt : std::optional(read_source(path));
  };
  KnowledgeSources sources{.commonsense = optional(arguments.commonsense),
                           .locations = optional(arguments.locations),
                           .net = optional(arguments.prior)};
  for (const std::string& path : arguments.domains) sources.extensions.push_back(read_source(path));
  if (!arguments.verbnet.empty()) sources.verbnet = arguments.verbnet;
  return sources;
}

void print_json(const Report& report, bool explain) {
  using Json = nlohmann::ordered_json;
  Json result = {{"questions", Json::array()}};
  for (const Reply& reply : report.replies) {
    Json entry = {{"question", reply.question}, {"answers", Json::array()}};
    for (const Answer& answer : reply.answers) {
      entry["answers"].push_back({{"answer", answer.text}, {"probability", answer.probability}});
    }
    if (reply.answers.empty()) entry["message"] = reply.message;
    result["questions"].push_back(std::move(entry));
  }
  for (const Note& note : report.notes) {
    result["notes"].push_back(
        {{"sentence", report.sentences[note.sentence].text}, {"message", note.message}});
  }
  if (explain) {
    result["priors"] = report.problem.priors;
    result["trace"] = Json::array();
    for (const TraceLine& line : report.trace) {
      result["trace"].push_back(
          {{"item", line.text}, {"sentence", report.sentences[line.sentence].text}, {"filled", line.filled}});
    }
  }
  fmt::print("{}\n", result.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_text(const Report& report, bool explain) {
  if (explain) {
    fmt::print("; Priors\n");
    for (const std::string& prior : report.problem.priors) fmt::print("{}\n", prior);
    fmt::print("\n{}\n", trace_text(report));
  }
  for (const Reply& reply : report.replies) {
    if (!reply.answers.empty()) fmt::print("{}\n", reply.question);
    for (std::size_t i = 0; i < std::min(reply.answers.size(), most_shown); ++i) {
      fmt::print("  {:.2f}  {}\n", reply.answers[i].probability, reply.answers[i].text);
    }
  }
}

int ask(const Arguments& arguments, const Catalogue& catalogue) {
  AskOptions options{.filter = arguments.filter};
  if (!arguments.method.empty()) options.method = find_method(catalogue.methods, arguments.method);
  const Source story = read_source(arguments.story);
  const Reader reader(read_knowledge(arguments));
  const Report report = reader.ask(story, arguments.questions, options);
  for (const Note& note : report.notes) {
    fmt::print(stderr, "{}\n", located(story.name, report.sentences[note.sentence].place, note.message));
  }
  if (!arguments.emit.empty()) {
    emit_model(arguments.emit, reader.knowledge().domain_text(), report.problem.text, trace_text(report));
  }
  arguments.json ? print_json(report, arguments.explain) : print_text(report, arguments.explain);
  std::fflush(stdout);
  std::size_t unanswered = 0;
  for (const Reply& reply : report.replies) {
    if (!reply.answers.empty()) continue;
    fmt::print(stderr, "lpf: no answer to '{:.80}': {}\n", reply.question, reply.message);
    ++unanswered;
  }
  return unanswered == 0                      ? status::done
         : unanswered < report.replies.size() ? status::some_failed
                                              : status::bad_input;
}

}  // namespace

Command ask_command(const Catalogue& catalogue) {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "ask",
      "Answer questions about a short factual story in English",
      "lpf ask configs/stories/morning.txt \"Where is John?\"",
      {{"STORY", "The text; - is standard input", &arguments->story, true},
       {"QUESTION", "Where, who, what, how many, why, yes or no; or a formula", &arguments->questions, true},
       {"--json", "Print JSON", &arguments->json},
       {"--explain", "Show the priors, the actions read and those filled in", &arguments->explain},
       {"--emit", "Write domain.pddl, problem.pddl and trace.plan into this folder", &arguments->emit},
       {"--method", "The filter that answers, as in `lpf filter`", &arguments->method},
       {"--particles", "How many, for a method that samples", &arguments->filter.particles},
       {"--seed", "For a method that samples; 1 by default", &arguments->filter.seed},
       {"--domain", "More actions, words and priors; may be repeated", &arguments->domains},
       {"--commonsense", "A domain and lexicon in place of the shipped ones", &arguments->commonsense},
       {"--prior", "A Bayes net (BIF) over the atoms at the start", &arguments->prior},
       {"--locations", "A table from `lpf learn locations`, in place of the shipped one",
        &arguments->locations},
       {"--verbnet", "A folder of VerbNet's XML classes, for more verbs", &arguments->verbnet}},
      [arguments, &catalogue] { return ask(*arguments, catalogue); }};
}

}  // namespace lpf

#endif
