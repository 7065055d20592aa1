// Rows of values packed into words, and a hash index that numbers the distinct ones.
#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "filters/logic/hash.hpp"

namespace lpf {

// Where a value lies in a row.
struct Field {
  std::uint32_t word = 0;
  std::uint16_t shift = 0;
  std::uint16_t bits = 0;

  [[nodiscard]] std::uint64_t mask() const { return ((std::uint64_t{1} << bits) - 1) << shift; }
  [[nodiscard]] std::uint32_t get(const std::uint64_t* row) const { return (row[word] & mask()) >> shift; }
  void add(std::uint64_t* row, std::uint64_t value) const { row[word] |= value << shift; }
};

// The bits of a row that are taken.
class RowLayout {
 public:
  // The lowest free field for values below `size`.
  Field claim(std::uint32_t size) {
    const auto bits = static_cast<std::uint16_t>(std::bit_width(std::max(size, 2U) - 1));
    for (std::uint32_t word = 0;; ++word) {
      std::uint64_t starts = word < taken_.size() ? ~taken_[word] : UINT64_MAX;
      for (int bit = 1; bit < bits; ++bit) starts &= starts >> 1;
      if (starts != 0) return take({word, static_cast<std::uint16_t>(std::countr_zero(starts)), bits});
    }
  }
  Field take(Field field) {
    if (field.word >= taken_.size()) taken_.resize(field.word + 1);
    taken_[field.word] |= field.mask();
    return field;
  }
  void free(Field field) { taken_[field.word] &= ~field.mask(); }
  [[nodiscard]] std::size_t words() const { return taken_.size(); }

 private:
  absl::InlinedVector<std::uint64_t, 2> taken_{0};
};

// `Words` is the length of a row if that is known when compiling, or else 0.
class RowIndex {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  std::vector<std::uint64_t> rows;  // the distinct rows, in order of arrival

  // Only the bits of `used` are ever set in a row of one word. If those are few, a row is its own
  // slot: nothing collides, and neighbours stay neighbours in memory.
  void reset(std::size_t words, std::size_t expected, std::uint64_t used = UINT64_MAX) {
    words_ = words;
    used_ = words == 1 ? used : UINT64_MAX;
    rows.clear();
    size_ = 0;
    resize(std::bit_ceil(std::max<std::size_t>(expected * 2, 64)));
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  template <std::size_t Words = 0>
  [[nodiscard]] std::uint32_t find(const std::uint64_t* row) const {
    return slots_[slot_of<Words>(row)];
  }

  // The row's number, which is the old size() if it is new.
  template <std::size_t Words = 0>
  std::uint32_t insert(const std::uint64_t* row) {
    std::uint32_t& slot = slots_[slot_of<Words>(row)];
    if (slot != absent) return slot;
    slot = size_++;
    for (std::size_t word = 0; word < (Words > 0 ? Words : words_); ++word) rows.push_back(row[word]);
    if (!direct_ && size_ * 2 > slots_.size()) resize(slots_.size() * 4);
    return size_ - 1;
  }

 private:
  template <std::size_t Words>
  [[nodiscard]] std::size_t slot_of(const std::uint64_t* row) const {
    if (direct_) return row[0];
    const std::size_t words = Words > 0 ? Words : words_;
    std::uint64_t hash = 0;
    for (std::size_t word = 0; word < words; ++word) hash = mix(hash, row[word]);
    std::size_t slot = (hash * 0xD6E8FEB86659FD93) >> shift_;
    while (slots_[slot] != absent &&
           !std::equal(row, row + words, rows.data() + slots_[slot] * words, std::equal_to<>())) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  void resize(std::size_t slots) {
    direct_ = used_ < 4 * slots;
    slots_.assign(direct_ ? used_ + 1 : slots, absent);
    shift_ = 64 - std::countr_zero(slots);
    for (std::uint32_t row = 0; row < size_; ++row) slots_[slot_of<0>(rows.data() + row * words_)] = row;
  }

  std::vector<std::uint32_t> slots_;
  std::size_t words_ = 1;
  std::size_t size_ = 0;
  std::uint64_t used_ = 0;
  int shift_ = 0;
  bool direct_ = false;
};

}  // namespace lpf
