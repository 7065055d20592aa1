// Finds things by their hash, where the things themselves stand in a list of their owner's. Unlike a map,
// it holds no copy of them, and it grows without looking at them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace lpf {

// `is_it(number)` says whether the thing with that number is the one that is sought.
class HashIndex {
 public:
  template <typename IsIt>
  [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t hash, const IsIt& is_it) const {
    const std::uint32_t number = slots_.empty() ? absent : slots_[locate(tag_of(hash), is_it)].number;
    return number == absent ? std::nullopt : std::optional(number);
  }

  // The thing's number. That is `fresh` if it is new, and then the owner must add it to the list.
  template <typename IsIt>
  std::uint32_t insert(std::uint64_t hash, std::size_t fresh, const IsIt& is_it) {
    if (2 * size_ >= slots_.size()) reserve(std::max<std::size_t>(2 * size_, 16));
    Slot& slot = slots_[locate(tag_of(hash), is_it)];
    if (slot.number == absent) {
      slot = {tag_of(hash), static_cast<std::uint32_t>(fresh)};
      ++size_;
    }
    return slot.number;
  }

  void reserve(std::size_t count) {
    if (2 * count <= slots_.size()) return;
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * count)));
    for (const Slot slot : old) {
      if (slot.number != absent) slots_[locate(slot.tag, [](std::uint32_t) { return false; })] = slot;
    }
  }

  // Keeps the room for a few things.
  void clear() {
    slots_.assign(std::min<std::size_t>(slots_.size(), 256), {});
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;
  struct Slot {
    std::uint32_t tag = 0;
    std::uint32_t number = absent;
  };

  static std::uint32_t tag_of(std::uint64_t hash) { return (hash * 0x9E3779B97F4A7C15) >> 32; }

  // Slots are in the order of their tags, so growing passes through memory from end to end.
  template <typename IsIt>
  [[nodiscard]] std::size_t locate(std::uint32_t tag, const IsIt& is_it) const {
    std::size_t at = (tag * slots_.size()) >> 32;
    while (slots_[at].number != absent && (slots_[at].tag != tag || !is_it(slots_[at].number)))
      at = (at + 1) & (slots_.size() - 1);
    return at;
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace lpf
