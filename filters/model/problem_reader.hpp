// Reads (define (problem ...)) and ties a Bayes net to its atoms. load.hpp is the way in for users.
#pragma once

#include <memory>
#include <optional>

#include "filters/model/expression.hpp"
#include "filters/model/model.hpp"

namespace lpf {

Model read_problem(std::shared_ptr<const Domain> domain, std::string_view file, const Expression& definition,
                   const std::optional<Source>& net);

}  // namespace lpf
