#include "filters/text/shipped.hpp"

#include <map>
#include <string>

namespace lpf::text {

Source shipped(std::string_view name) {
  const std::map<std::string_view, std::string_view> files = {
#include "shipped_files.inc"
  };
  return {std::string(name), std::string(files.at(name))};
}

}  // namespace lpf::text
