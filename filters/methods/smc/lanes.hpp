// The SIMD loops of `smc`. A lane is `words` 64-bit words with one bit for each particle, so a single
// instruction evaluates a gate for up to 512 particles. The instruction set is picked at run time,
// and all give the same numbers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "filters/logic/circuit.hpp"

namespace lpf {

inline constexpr std::size_t lane_padding = 8;  // `words` is a multiple of this

// Computes each conjunction into its lane. `lanes` has one for every gate.
void conjoin_lanes(const Circuit& circuit, std::span<std::uint64_t* const> lanes, std::size_t words);

// Multiplies each weight by one of two factors, picked by its bit. Returns the sum and the sum of squares.
std::array<double, 2> scale_weights(std::span<double> weights, const std::uint64_t* bits, double if_set,
                                    double if_clear);

// Turns 64 lanes of one atom each into one word of 64 atoms for each particle, and back.
// Particle 64 * w + i is then word w of lane i.
void transpose_lanes(std::uint64_t* lanes, std::size_t words);

}  // namespace lpf
