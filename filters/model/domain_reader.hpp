// Reads the (define ...) forms of PDDL. load.hpp is the way in for users.
#pragma once

#include <string_view>

#include "filters/model/domain.hpp"
#include "filters/model/expression.hpp"

namespace lpf {

Domain read_domain(std::string_view file, const Expression& definition);

}  // namespace lpf
