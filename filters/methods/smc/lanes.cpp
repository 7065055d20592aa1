#include "filters/methods/smc/lanes.hpp"

#include <numeric>

#include "filters/methods/simd.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/methods/smc/lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lpf {
namespace HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

void conjoin(const Circuit& circuit, std::span<std::uint64_t* const> lanes, std::size_t words) {
  const simd::CappedTag<std::uint64_t, lane_padding> tag;
  for (std::size_t gate = 1; gate < circuit.gates.size(); ++gate) {
    if (circuit.gates[gate].kind != Formulas::Kind::conjunction) continue;
    std::uint64_t* const out = lanes[gate];
    const std::span<const Formula> inputs = circuit.inputs(circuit.gates[gate]);
    const std::uint64_t* left = lanes[inputs[0].node()];
    auto flip_left = simd::Set(tag, inputs[0].negated() ? UINT64_MAX : 0);
    for (const Formula input : inputs.subspan(1)) {
      const std::uint64_t* const right = lanes[input.node()];
      const auto flip_right = simd::Set(tag, input.negated() ? UINT64_MAX : 0);
      for (std::size_t word = 0; word < words; word += simd::Lanes(tag)) {
        simd::StoreU(simd::And(simd::Xor(simd::LoadU(tag, left + word), flip_left),
                               simd::Xor(simd::LoadU(tag, right + word), flip_right)),
                     tag, out + word);
      }
      left = out;
      flip_left = simd::Zero(tag);
    }
  }
}

// Sums run in 16 fixed strands, so their rounding does not depend on the width of a vector.
void scale(std::span<double> weights, const std::uint64_t* bits, double if_set, double if_clear,
           double* totals) {
  constexpr std::size_t strands = 16;
  const simd::CappedTag<double, lane_padding> tag;
  const simd::RebindToUnsigned<decltype(tag)> bit_tag;
  std::array<std::uint64_t, strands> masks{};
  for (std::size_t i = 0; i < strands; ++i) masks[i] = std::uint64_t{1} << i;
  std::array<double, strands> sums{};
  std::array<double, strands> squares{};
  for (std::size_t from = 0; from < weights.size(); from += strands) {
    const auto word = simd::Set(bit_tag, bits[from / 64] >> (from % 64));
    for (std::size_t i = 0; i < strands; i += simd::Lanes(tag)) {
      const auto set = simd::RebindMask(tag, simd::TestBit(word, simd::LoadU(bit_tag, &masks[i])));
      const auto weight = simd::Mul(simd::LoadU(tag, &weights[from + i]),
                                    simd::IfThenElse(set, simd::Set(tag, if_set), simd::Set(tag, if_clear)));
      simd::StoreU(weight, tag, &weights[from + i]);
      simd::StoreU(simd::Add(simd::LoadU(tag, &sums[i]), weight), tag, &sums[i]);
      simd::StoreU(simd::Add(simd::LoadU(tag, &squares[i]), simd::Mul(weight, weight)), tag, &squares[i]);
    }
  }
  totals[0] = std::accumulate(sums.begin(), sums.end(), 0.0);
  totals[1] = std::accumulate(squares.begin(), squares.end(), 0.0);
}

// Swaps ever smaller off-diagonal blocks of the 64 by 64 matrices (Hacker's Delight, section 7-3).
void transpose(std::uint64_t* lanes, std::size_t words) {
  const simd::CappedTag<std::uint64_t, lane_padding> tag;
  std::uint64_t low_halves = UINT32_MAX;
  for (int half = 32; half > 0; half /= 2, low_halves ^= low_halves << half) {
    const auto mask = simd::Set(tag, low_halves);
    for (std::size_t row = 0; row < 64; ++row) {
      if ((row & half) != 0) continue;
      std::uint64_t* const upper = lanes + row * words;
      std::uint64_t* const lower = upper + half * words;
      for (std::size_t word = 0; word < words; word += simd::Lanes(tag)) {
        const auto top = simd::LoadU(tag, upper + word);
        const auto bottom = simd::LoadU(tag, lower + word);
        const auto swapped = simd::And(simd::Xor(simd::ShiftRightSame(top, half), bottom), mask);
        simd::StoreU(simd::Xor(top, simd::ShiftLeftSame(swapped, half)), tag, upper + word);
        simd::StoreU(simd::Xor(bottom, swapped), tag, lower + word);
      }
    }
  }
}

}  // namespace HWY_NAMESPACE
}  // namespace lpf
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lpf {

void conjoin_lanes(const Circuit& circuit, std::span<std::uint64_t* const> lanes, std::size_t words) {
  LPF_WIDEST(conjoin)(circuit, lanes, words);
}

std::array<double, 2> scale_weights(std::span<double> weights, const std::uint64_t* bits, double if_set,
                                    double if_clear) {
  std::array<double, 2> totals{};
  LPF_WIDEST(scale)(weights, bits, if_set, if_clear, totals.data());
  return totals;
}

void transpose_lanes(std::uint64_t* lanes, std::size_t words) {
  LPF_WIDEST(transpose)(lanes, words);
}

}  // namespace lpf
#endif
