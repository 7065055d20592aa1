// The arithmetic of tensors, in SIMD. Each entry is summed in the order of the terms, so results do not
// depend on the width of a vector.
#pragma once

#include <cstddef>
#include <span>

namespace lpf {

// This many numbers past the end of a row may be read.
inline constexpr std::size_t row_padding = 32;

template <typename Factor>
struct RowTerm {
  const double* row;
  Factor factor;  // a number, or another row
};

// Puts the sum of each row times its factor into `out` or, with `add`, adds it.
void sum_products(std::span<const RowTerm<double>> terms, std::span<double> out, bool add);
void sum_products(std::span<const RowTerm<const double*>> terms, std::span<double> out, bool add);

}  // namespace lpf
