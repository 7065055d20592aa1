#include "filters/logic/limits.hpp"

#include <fmt/core.h>

#include "filters/logic/errors.hpp"

namespace lpf {

void Limits::check_time() const {
  if (stop != nullptr && stop->load(std::memory_order_relaxed)) throw Exhausted(Resource::stopped, "stopped");
  if (deadline && std::chrono::steady_clock::now() > *deadline) {
    throw Exhausted(Resource::time, "the time limit was reached");
  }
}

void Limits::check_memory(double bytes) const {
  if (bytes <= static_cast<double>(memory)) return;
  throw Exhausted(Resource::memory, fmt::format("the memory limit of {:.4g} MiB is too low for this method",
                                                static_cast<double>(memory) / 0x1p20));
}

}  // namespace lpf
