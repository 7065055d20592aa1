// Hands a report's numbers to figures.py, which is built into the program and draws with matplotlib.
#pragma once

#include <span>

#include "runner/analysis/experiment.hpp"

namespace lpf::runner {

struct Figure {
  std::string name;  // fit for a file
  std::string caption;
  std::string svg;
  std::string pdf;  // only if it was asked for
};

// The experiments are in order of time. The last is shown in detail, and if there are several, their history.
std::vector<Figure> draw_figures(std::span<const Experiment> experiments, bool with_pdf);

}  // namespace lpf::runner
