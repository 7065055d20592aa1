#include "runner/system/signals.hpp"

#include <csignal>
#include <initializer_list>

namespace lpf::runner {

std::atomic<bool>& catch_stop_signals() {
  static std::atomic<bool> stop;  // a handler can reach nothing but static storage
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) std::signal(number, [](int) { stop = true; });
  return stop;
}

}  // namespace lpf::runner
