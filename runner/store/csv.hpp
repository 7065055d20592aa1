#pragma once

#include <cstdio>
#include <string>

#include "runner/store/results.hpp"

namespace lpf::runner {

// Quotes as RFC 4180 asks. Text that a spreadsheet would run as a formula gets a leading apostrophe.
void append_csv_text(std::string_view text, std::string& out);

void write_csv(const Results& results, const std::string& table, std::FILE* out);

}  // namespace lpf::runner
