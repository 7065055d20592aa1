// Feeds arbitrary bytes to each reader, and what it accepts to the filters. Anything but a result or
// one of the library's three errors escapes as an exception. libFuzzer and the seeded tests share these.
#pragma once

#include <string_view>

namespace lpf::fuzz {

// Each returns whether the text was accepted.
bool try_pddl(std::string_view text);  // a domain and a problem in one file
bool try_trace(std::string_view text);
bool try_bif(std::string_view text);
bool try_config(std::string_view text);

}  // namespace lpf::fuzz
