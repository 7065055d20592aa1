// The document-level measure of ProPara (Tandon and others, EMNLP 2018). A history is summed up as the
// process's inputs, outputs, conversions and moves, and each list is compared with the labelled one.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "filters/text/process/process.hpp"

namespace lpf::text {

struct Agreement {
  double precision = 0;
  double recall = 0;

  [[nodiscard]] double f1() const {
    return precision + recall == 0 ? 0 : 2 * precision * recall / (precision + recall);
  }
};

inline constexpr std::array<std::string_view, 4> summary_parts = {"inputs", "outputs", "conversions",
                                                                  "moves"};
using ProcessScore = std::array<Agreement, summary_parts.size()>;

// Places match whatever their case, article or ending.
std::string normal_place(const std::string& location);

ProcessScore score_process(const LabelledProcess& truth, std::span<const History> predicted);

// Precision and recall are averaged over processes, then over the four parts; F1 is taken last.
ProcessScore mean_score(std::span<const ProcessScore> scores);
Agreement overall(const ProcessScore& score);

}  // namespace lpf::text
