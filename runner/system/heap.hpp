// Sets up the C library's heap for a program that allocates much in a short life.
#pragma once

#include <memory>

namespace lpf::runner {

// While it lives, the first megabytes of the heap are huge pages, and freed blocks are used again
// rather than given back. Page faults would otherwise take a fifth of a short run.
class HugeHeap {
 public:
  HugeHeap();

 private:
  std::unique_ptr<char[]> gap_;  // up to the first huge page
};

}  // namespace lpf::runner
