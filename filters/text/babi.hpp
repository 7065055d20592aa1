// Scores the reader on a file in bAbI's format: numbered lines, each a sentence or a question with a
// tab and its answer. The numbers start again with each story.
#pragma once

#include <string>
#include <vector>

#include "filters/text/reader.hpp"

namespace lpf::text {

struct BabiScore {
  struct Mistake {
    std::uint32_t line;
    std::string question, expected, given;
  };
  std::size_t questions = 0;
  std::size_t right = 0;
  std::vector<Mistake> mistakes;
};

// The likeliest answer has to equal the file's, apart from letter case. The file writes a route by
// its initials (n,w), and the order of any other list does not count. Habits are carried from each
// story's sentences to the next story; answers never are. Throws InputError.
BabiScore score_babi(const Reader& reader, const Source& file, const AskOptions& options = {});

}  // namespace lpf::text
