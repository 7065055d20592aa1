// Answers questions about a short English text.
//
//   Reader reader;
//   Report report = reader.ask({"story", "John woke up. He went to work."}, {"Where is John?"});
//   report.replies[0].answers[0].text;  // "work"
//
// The text becomes an ordinary problem and trace on a commonsense domain, and a filter answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/text/questions/answerer.hpp"
#include "filters/text/story/priors.hpp"

namespace lpf::text {

inline constexpr std::size_t max_story_bytes = 30'000;
inline constexpr std::size_t max_story_sentences = 500;
inline constexpr std::size_t max_story_objects = 500;

struct AskOptions {
  std::optional<Method> method;  // without one, the default of `lpf filter`
  FilterOptions filter;
  Habits habits;  // from the report of an earlier story, to carry on what it showed
};

struct Reply {
  std::string question;
  Answers answers;      // most probable first
  std::string message;  // why there are none
};

struct Report {
  std::vector<Reply> replies;
  std::vector<Sentence> sentences;
  std::vector<Note> notes;  // what was not understood, or was left out
  StoryProblem problem;
  std::vector<TraceLine> trace;
  Habits habits;
};

// A question that is put once so many sentences have been told.
struct Interruption {
  std::string question;
  std::size_t after = 0;
};

// Takes 0.1 s to make. Threads can share one.
class Reader {
 public:
  explicit Reader(const KnowledgeSources& sources = {});

  // Throws InputError for a text that is empty or past the limits.
  [[nodiscard]] Report ask(const Source& story, const std::vector<std::string>& questions,
                           const AskOptions& options = {}) const;
  [[nodiscard]] Report ask(std::string_view file, const std::vector<Sentence>& sentences,
                           const std::vector<Interruption>& questions, const AskOptions& options = {}) const;

  [[nodiscard]] const Knowledge& knowledge() const { return knowledge_; }

 private:
  WordNet wordnet_;
  Knowledge knowledge_;
  Parser parser_;
  Method default_method_;
};

// The trace as a file for `lpf filter`, with each sentence as a comment.
std::string trace_text(const Report& report);

}  // namespace lpf::text
