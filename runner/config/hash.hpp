// Hashes that name runs and seed them. They are stored in result files, so they must never change,
// which rules out std::hash and Abseil's.
#pragma once

#include <cstdint>
#include <string_view>

namespace lpf::runner {

// The finaliser of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

constexpr std::uint64_t combine(std::uint64_t first, std::uint64_t second) {
  return scramble(scramble(first + 0x9e3779b97f4a7c15) + second);
}

// FNV-1a.
constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace lpf::runner
