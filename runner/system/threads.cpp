#include "runner/system/threads.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "filters/logic/errors.hpp"

namespace lpf::runner {

void with_threads(std::uint64_t threads, const std::function<void()>& work) {
  constexpr std::uint64_t max_threads = 4096;
  if (threads > max_threads)
    throw InputError(fmt::format("lpf: --threads is past the limit of {}", max_threads));
  if (threads == 0) return work();
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

}  // namespace lpf::runner
