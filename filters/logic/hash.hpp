// A quick hash for the hand-made tables. Unlike Abseil's, it is the same in every process.
#pragma once

#include <cstdint>

namespace lpf {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  const std::uint64_t product = (hash ^ value) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

constexpr std::uint64_t pack(std::uint32_t high, std::uint32_t low) {
  return (std::uint64_t{high} << 32) | low;
}

}  // namespace lpf
