// The files of filters/text/data, which are built into the library.
#pragma once

#include <string_view>

#include "filters/model/source.hpp"

namespace lpf::text {

// shipped("locations.tsv")
Source shipped(std::string_view name);

}  // namespace lpf::text
