#include "filters/text/reader.hpp"

#include <fmt/core.h>

#include "filters/logic/errors.hpp"
#include "filters/model/load.hpp"

namespace lpf::text {
namespace {

constexpr std::string_view purpose = "lpf reads short factual texts, not books";

}  // namespace

Reader::Reader(const KnowledgeSources& sources)
    : knowledge_(wordnet_, sources), parser_(wordnet_), default_method_(built_in_methods().front()) {}

Report Reader::ask(const Source& story, const std::vector<std::string>& questions,
                   const AskOptions& options) const {
  const auto refuse = [&](const std::string& message) { throw InputError(located(story.name, {}, message)); };
  if (story.text.size() > max_story_bytes)
    refuse(fmt::format("the text is past the limit of {} bytes; {}", max_story_bytes, purpose));
  const std::vector<Sentence> sentences = split_sentences(story);
  if (sentences.empty()) refuse("the story is empty");
  if (sentences.size() > max_story_sentences) {
    refuse(fmt::format("the text is past the limit of {} sentences; {}", max_story_sentences, purpose));
  }
  std::vector<Interruption> at_end;
  at_end.reserve(questions.size());
  for (const std::string& question : questions) at_end.push_back({question, sentences.size()});
  return ask(story.name, sentences, at_end, options);
}

Report Reader::ask(std::string_view file, const std::vector<Sentence>& sentences,
                   const std::vector<Interruption>& questions, const AskOptions& options) const {
  Story story(knowledge_, parser_);
  for (const Sentence& sentence : sentences) {
    story.read(sentence);
    if (story.cast.size() <= max_story_objects) continue;
    throw InputError(
        located(file, sentence.place,
                fmt::format("the text names more than {} things; {}", max_story_objects, purpose)));
  }
  if (story.events.empty() && !sentences.empty())
    throw InputError(located(file, sentences[0].place, "no sentence of this text could be read as English"));
  Report report{.sentences = sentences};
  std::vector<std::shared_ptr<Question>> understood;
  for (const Interruption& question : questions) {
    Reply& reply = report.replies.emplace_back(Reply{question.question});
    understood.emplace_back();
    try {
      understood.back() = read_question(story, question.question);
    } catch (const Unanswerable& error) {
      reply.message = error.what();
    }
  }
  report.problem = write_problem(story);
  const Inference inference{default_method_, options.method, options.filter};
  Timeline timeline(story,
                    load_problem(knowledge_.domain, {"<story>", report.problem.text}, "", knowledge_.net),
                    inference);
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (!understood[i]) continue;
    timeline.follow(story.chronicle(questions[i].after));
    try {
      report.replies[i].answers = Answerer(story, timeline, options.habits).answer(*understood[i]);
    } catch (const Unanswerable& error) {
      report.replies[i].message = error.what();
    }
  }
  timeline.follow(story.chronicle(sentences.size()));
  report.trace = timeline.lines();
  count_habits(timeline.events(), story.cast, report.habits = options.habits);
  report.notes = std::move(story.notes);
  report.notes.insert(report.notes.end(), timeline.conflicts().begin(), timeline.conflicts().end());
  std::ranges::stable_sort(report.notes, {}, &Note::sentence);
  return report;
}

std::string trace_text(const Report& report) {
  std::string text;
  std::optional<std::size_t> sentence;
  for (const TraceLine& line : report.trace) {
    if (std::exchange(sentence, line.sentence) != line.sentence)
      text += fmt::format("; {}\n", report.sentences[line.sentence].text);
    text += fmt::format("{}{}\n", line.text, line.filled ? "  ; filled in" : "");
  }
  return text;
}

}  // namespace lpf::text
