// What one computation may spend. Passing a limit ends it with Exhausted.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>

namespace lpf {

struct Limits {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  std::size_t memory = std::size_t{4} << 30;  // bytes of tables, diagrams and particles
  const std::atomic<bool>* stop = nullptr;    // set by another thread or a signal handler

  void check_time() const;
  void check_memory(double bytes) const;
};

}  // namespace lpf
