// A progress bar on standard error, if that is a terminal.
#pragma once

#include <chrono>
#include <cstdint>

namespace lpf::runner {

class Progress {
 public:
  explicit Progress(std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance();

 private:
  using Clock = std::chrono::steady_clock;
  void draw();

  std::uint64_t total_;
  std::uint64_t done_ = 0;
  bool shown_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_;
};

}  // namespace lpf::runner
