// Which atoms the nodes of a Bayes net stand for.
#pragma once

#include <functional>

#include "filters/model/model.hpp"

namespace lpf {

// Adds the net to the model's prior. It may not name an atom for which `set_by_init` holds.
void attach_net(Model& model, const Source& net, const std::function<bool(const Fact&)>& set_by_init);

}  // namespace lpf
