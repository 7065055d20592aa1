// The manual page and shell completion. They come from the table of commands, so they cannot go stale.
#pragma once

#include <span>

#include "runner/cli/command.hpp"

namespace lpf {

std::string man_page(std::string_view summary, std::span<const Command> commands);
std::string bash_completion(std::span<const Command> commands, const Catalogue& catalogue);

}  // namespace lpf
