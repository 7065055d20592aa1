#pragma once

#include <cstdint>
#include <functional>

namespace lpf::runner {

// Does the work in a oneTBB arena of that many threads, which may be more than there are cores.
// 0 means one for each core that the process may use. Throws InputError past a limit.
void with_threads(std::uint64_t threads, const std::function<void()>& work);

}  // namespace lpf::runner
