#pragma once

#include <atomic>

namespace lpf::runner {

// From now on SIGINT, SIGTERM and SIGUSR1 only set the flag that is returned.
std::atomic<bool>& catch_stop_signals();

}  // namespace lpf::runner
