#include "filters/text/babi.hpp"

#include <fmt/core.h>

#include <charconv>

#include "filters/logic/errors.hpp"
#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

struct Quiz {
  std::vector<Sentence> sentences;
  std::vector<Interruption> questions;
  std::vector<std::pair<std::uint32_t, std::string>> answers;  // with their lines
};

std::vector<Quiz> read_quizzes(const Source& file) {
  std::vector<Quiz> quizzes;
  std::uint32_t number = 0;
  for (std::size_t start = 0; start < file.text.size();) {
    const std::string_view line =
        std::string_view(file.text).substr(start, file.text.find('\n', start) - start);
    start += line.size() + 1;
    ++number;
    const auto fields = split(line, "\t\r");
    if (split(line, " \t\r").empty()) continue;
    int count = 0;
    const char* text = std::from_chars(fields[0].data(), fields[0].data() + fields[0].size(), count).ptr;
    if (count < 1 || (quizzes.empty() && count != 1) || *text != ' ') {
      throw InputError(located(file.name, {number, 1},
                               "expected a line number and a sentence, as in '1 Mary went home.'"));
    }
    if (count == 1) quizzes.emplace_back();
    Quiz& quiz = quizzes.back();
    std::string sentence(fields[0].substr(text - fields[0].data() + 1));
    if (fields.size() == 1) {
      quiz.sentences.push_back({std::move(sentence), {number, 1}});
    } else {
      quiz.questions.push_back({std::move(sentence), quiz.sentences.size()});
      quiz.answers.emplace_back(number, fields[1]);
    }
  }
  return quizzes;
}

bool agrees(const std::string& given, const std::string& expected) {
  auto ours = split(given, ", ");
  auto theirs = split(expected, ", ");
  if (std::ranges::all_of(theirs, [](std::string_view word) { return among(word, "n s e w"); })) {
    return std::ranges::equal(ours, theirs, [](auto word, auto initial) {
      return among(word, "north south east west") && word[0] == initial[0];
    });
  }
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  return ours == theirs;
}

}  // namespace

BabiScore score_babi(const Reader& reader, const Source& file, const AskOptions& options) {
  BabiScore score;
  AskOptions carried = options;
  for (const Quiz& quiz : read_quizzes(file)) {
    options.filter.limits.check_time();
    const Report report = reader.ask(file.name, quiz.sentences, quiz.questions, carried);
    carried.habits = report.habits;
    for (std::size_t i = 0; i < quiz.answers.size(); ++i) {
      const Reply& reply = report.replies[i];
      const auto& [line, expected] = quiz.answers[i];
      const std::string& given = reply.answers.empty() ? reply.message : reply.answers[0].text;
      ++score.questions;
      if (!reply.answers.empty() && agrees(lower(given), lower(expected))) {
        ++score.right;
      } else {
        score.mistakes.push_back({line, reply.question, expected, given});
      }
    }
  }
  if (score.questions == 0) throw InputError(located(file.name, {}, "this file has no questions"));
  return score;
}

}  // namespace lpf::text
