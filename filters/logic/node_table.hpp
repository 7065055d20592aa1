// Hash-consed nodes that many threads add to at once, without locks. Which index a node gets depends
// on timing, so nothing that is computed may depend on it.
#pragma once

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>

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
    nodes_[0] = nodes_[1] = terminal;
  }

  const Node& operator[](std::uint32_t index) const { return nodes_[index]; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t bytes() const { return capacity_ * (sizeof(Node) + 10); }

  std::uint32_t intern(const Node& node, NodeRange& range) {
    std::uint32_t mine = 0;
    for (std::size_t slot = node.hash() & mask();; slot = (slot + 1) & mask()) {
      std::uint32_t found = slots_[slot].load(std::memory_order_acquire);
      if (found == 0) {
        if (mine == 0) nodes_[mine = free_index(range)] = node;
        if (slots_[slot].compare_exchange_strong(found, mine, std::memory_order_acq_rel)) {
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
  void sweep(bool must_grow, std::size_t small) {
    const bool was_full = unclaimed_ >= capacity_;
    const std::size_t old_capacity = capacity_;
    const auto marks = std::move(marks_);
    const auto nodes = std::move(nodes_);
    const std::size_t live = std::count(marks.get(), marks.get() + old_capacity, 1);
    const bool grow = was_full && (must_grow || capacity_ < small || live * 4 > capacity_);
    allocate(grow ? capacity_ * (capacity_ < small ? 4 : 2) : capacity_);
    nodes_[0] = nodes_[1] = nodes[0];
    tbb::parallel_for(tbb::blocked_range<std::uint32_t>(2, old_capacity, 1 << 13), [&](const auto& indices) {
      for (std::uint32_t index = indices.begin(); index != indices.end(); ++index) {
        if (marks[index] == 0) continue;
        NodeRange itself{index, index + 1};
        intern(nodes[index], itself);
        kept_[index] = true;
      }
    });
  }

 private:
  static constexpr std::uint32_t chunk = 128;

  [[nodiscard]] std::size_t mask() const { return 2 * capacity_ - 1; }

  void allocate(std::size_t capacity) {
    capacity_ = capacity;
    nodes_ = std::make_unique_for_overwrite<Node[]>(capacity);
    slots_ = std::make_unique<std::atomic<std::uint32_t>[]>(2 * capacity);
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
  std::unique_ptr<Node[]> nodes_;
  std::unique_ptr<std::atomic<std::uint32_t>[]> slots_;
  std::unique_ptr<std::atomic<std::uint8_t>[]> marks_;
  std::unique_ptr<bool[]> kept_;
  alignas(64) std::atomic<std::size_t> unclaimed_ = 0;
};

}  // namespace lpf
