#include "filters/text/process/process.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

namespace lpf::text {

std::vector<std::string> synonyms(const std::string& entity) {
  std::vector<std::string> names = absl::StrSplit(entity, ';', absl::SkipWhitespace());
  for (std::string& name : names) absl::StripAsciiWhitespace(&name);
  return names;
}

}  // namespace lpf::text
