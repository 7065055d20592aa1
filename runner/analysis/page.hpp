// A report as one HTML page that needs no other file and runs no script.
#pragma once

#include "runner/analysis/figures.hpp"

namespace lpf::runner {

std::string report_page(std::span<const Experiment> experiments, std::span<const Figure> figures);

}  // namespace lpf::runner
