// Random streams that are named, not shared: the numbers depend on the seed and on what they are
// for, never on which thread asks first.
//
//   Random random(seed, step, block);
//   if (random.uniform() < 0.9) ...
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace lpf {

// The counter-based Philox turns a stream's name into a start; xoshiro256++ (Blackman and Vigna)
// goes on from there at a tenth of the cost.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0, std::uint64_t substream = 0)
      : state_{stream, substream, 0, 0} {
    auto& s = state_;
    for (std::uint64_t round = 0; round < 10; ++round) {  // Philox4x64-10 (Salmon and others, 2011)
      const __uint128_t left = __uint128_t{s[0]} * 0xD2E7470EE14C6C93;
      const __uint128_t right = __uint128_t{s[2]} * 0xCA5A826395121157;
      s = {static_cast<std::uint64_t>(right >> 64) ^ s[1] ^ (seed + round * 0x9E3779B97F4A7C15),
           static_cast<std::uint64_t>(right),
           static_cast<std::uint64_t>(left >> 64) ^ s[3] ^ (round * 0xBB67AE8584CAA73B),
           static_cast<std::uint64_t>(left)};
    }
  }

  std::uint64_t bits() {
    auto& s = state_;
    const std::uint64_t result = std::rotl(s[0] + s[3], 23) + s[0];
    const std::uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = std::rotl(s[3], 45);
    return result;
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
  }

  // An index in proportion to the weights, which sum to `total`. Never one of weight 0.
  std::size_t pick(std::span<const double> weights, double total = 1) {
    double left = uniform() * total;
    std::size_t last = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] <= 0) continue;
      last = i;
      left -= weights[i];
      if (left < 0) break;
    }
    return last;
  }

 private:
  std::array<std::uint64_t, 4> state_;
};

}  // namespace lpf
