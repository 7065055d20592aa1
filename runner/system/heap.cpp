#include "runner/system/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace lpf::runner {

HugeHeap::HugeHeap() {
  constexpr std::size_t page = 2 << 20;
  constexpr int reserve = 64 << 20;
  mallopt(M_MMAP_THRESHOLD, reserve / 2);
  mallopt(M_TOP_PAD, reserve);
  char* const end = static_cast<char*>(sbrk(0));
  // A small gap would fit in what the heap has free, and then the heap would not grow.
  const std::size_t gap = page - reinterpret_cast<std::uintptr_t>(end + page / 4) % page + page / 4;
  gap_ = std::make_unique_for_overwrite<char[]>(gap);
  static_cast<volatile char&>(gap_[0]) = 0;  // or link-time optimisation would drop the unused gap
  madvise(end + gap, reserve, MADV_HUGEPAGE);
}

}  // namespace lpf::runner
