// Hash-consed nodes that many threads add to at once, without locks. Which index a node gets depends
// on timing, so nothing that is computed may depend on it.
#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <tuple>

#include "filters/logic/limits.hpp"

namespace lpf {

// Thrown when a table has no room. Its owner collects garbage between parallel phases and tries again.
struct TableFull {};

// The indices that one thread may fill next.
struct NodeRange {
  std::uint32_t next = 0;
  std::uint32_t end = 0;
};

// A Node has hash(), ==, and the children `low` and `high`. Indices 0 and 1 are terminals.
template <typename Node>
class NodeTable {
 public:
  explicit NodeTable(const Node& terminal) {
    allocate(2 * chunk);
    std::fill_n(slots_.get(), 2 * capacity_, 0);
    nodes_[0] = nodes_[1] = terminal;
  }

  const Node& operator[](std::uint32_t index) const { return nodes_[index]; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t bytes() const { return capacity_ * node_bytes; }

  // `complete` fills in what follows from a node's identity; it runs only for a new node.
  template <typename Complete>
  std::uint32_t intern(const Node& node, NodeRange& range, const Complete& complete) {
    std::uint32_t mine = 0;
    for (std::size_t slot = node.hash() & mask();; slot = (slot + 1) & mask()) {
      std::uint32_t found = at(slot).load(std::memory_order_acquire);
      if (found == 0) {
        if (mine == 0) {
          mine = free_index(range);
          complete(nodes_[mine] = node);
        }
        if (at(slot).compare_exchange_strong(found, mine, std::memory_order_acq_rel)) {
          ++range.next;
          return mine;
        }
      }
      if (nodes_[found] == node) return found;
    }
  }

  // Marks a node and all below it as in use, for the next sweep().
  void mark(std::uint32_t index) {
    while (index > 1 && marks_[index].load(std::memory_order_relaxed) == 0) {
      marks_[index].store(1, std::memory_order_relaxed);
      mark(nodes_[index].low);
      index = nodes_[index].high;
    }
  }

  // Frees all unmarked nodes, keeping the others' indices. All NodeRanges must be emptied.
  // `others` is the memory that is taken besides this table.
  void sweep(bool must_grow, const Limits& limits, std::size_t others) {
    const std::size_t old_capacity = capacity_;
    const std::size_t live = std::count(marks_.get(), marks_.get() + capacity_, 1);
    // Collecting empties the caches, so a small table grows instead.
    const bool small = capacity_ < std::min<std::size_t>(1 << 16, limits.memory / 1024);
    const bool was_full = unclaimed_ >= capacity_;
    const bool grow = was_full && (must_grow || small || live * 2 > capacity_);
    const std::size_t capacity = grow ? capacity_ * (small ? 4 : 2) : capacity_;
    limits.check_memory(static_cast<double>(others + capacity * node_bytes));
    const auto marks = std::move(marks_);
    allocate(capacity);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, 2 * capacity, 1 << 16), [&](const auto& range) {
      for (std::size_t slot = range.begin(); slot != range.end(); ++slot) slots_[slot] = 0;
    });
    tbb::parallel_for(tbb::blocked_range<std::uint32_t>(2, old_capacity, 1 << 13), [&](const auto& indices) {
      for (std::uint32_t index = indices.begin(); index != indices.end(); ++index) {
        if (marks[index] == 0) continue;
        kept_[index] = true;
        std::size_t slot = nodes_[index].hash() & mask();
        for (std::uint32_t free = 0;
             !at(slot).compare_exchange_strong(free, index, std::memory_order_relaxed); free = 0) {
          slot = (slot + 1) & mask();
        }
      }
    });
  }

 private:
  static constexpr std::uint32_t chunk = 128;
  static constexpr std::size_t node_bytes = sizeof(Node) + 10;  // with its slots and marks

  [[nodiscard]] std::size_t mask() const { return 2 * capacity_ - 1; }

  [[nodiscard]] std::atomic_ref<std::uint32_t> at(std::size_t slot) const {
    return std::atomic_ref(slots_[slot]);
  }

  // realloc() can grow a large block without copying it or holding it twice.
  void allocate(std::size_t capacity) {
    if (capacity != capacity_) {
      void* const moved = std::realloc(static_cast<void*>(nodes_.get()), capacity * sizeof(Node));
      if (moved == nullptr) throw std::bad_alloc();
      std::ignore = nodes_.release();
      nodes_.reset(static_cast<Node*>(moved));
      slots_.reset();
      slots_ = std::make_unique_for_overwrite<std::uint32_t[]>(2 * capacity);
    }
    capacity_ = capacity;
    marks_ = std::make_unique<std::atomic<std::uint8_t>[]>(capacity);
    kept_ = std::make_unique<bool[]>(capacity);
    kept_[0] = kept_[1] = true;
    unclaimed_ = 0;
  }

  std::uint32_t free_index(NodeRange& range) {
    for (;; ++range.next) {
      if (range.next == range.end) {
        const std::size_t start = unclaimed_.fetch_add(chunk, std::memory_order_relaxed);
        if (start >= capacity_) throw TableFull{};
        range = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(start + chunk)};
      }
      if (!kept_[range.next]) return range.next;
    }
  }

  std::size_t capacity_ = 0;
  std::unique_ptr<Node[], decltype(&std::free)> nodes_{nullptr, &std::free};
  std::unique_ptr<std::uint32_t[]> slots_;
  std::unique_ptr<std::atomic<std::uint8_t>[]> marks_;
  std::unique_ptr<bool[]> kept_;
  alignas(64) std::atomic<std::size_t> unclaimed_ = 0;
};

}  // namespace lpf
