#include "runner/sweep/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <string>

namespace lpf::runner {

Progress::Progress(std::uint64_t total) : total_(total), shown_(total > 0 && isatty(STDERR_FILENO) == 1) {
  if (shown_) draw();
}

Progress::~Progress() {
  if (shown_) std::fputs("\r\33[K", stderr);
}

void Progress::advance() {
  ++done_;
  if (shown_ && Clock::now() - drawn_ > std::chrono::milliseconds(100)) draw();
}

void Progress::draw() {
  constexpr std::size_t width = 30;
  drawn_ = Clock::now();
  std::string line =
      fmt::format("\r[{:.<{}}] {}/{} runs", std::string(width * done_ / total_, '#'), width, done_, total_);
  if (done_ > 0) {
    const double spent = std::chrono::duration<double>(drawn_ - started_).count();
    const auto left =
        static_cast<long>(spent * static_cast<double>(total_ - done_) / static_cast<double>(done_));
    line += fmt::format(", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
  }
  std::fputs((line + "\33[K").c_str(), stderr);
}

}  // namespace lpf::runner
