#include "filters/methods/exact/sums.hpp"

#include <algorithm>

#include "filters/methods/simd.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/methods/exact/sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lpf {
namespace HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;
using Tag = simd::CappedTag<double, row_padding / 4>;

HWY_INLINE auto product(const RowTerm<double>& term, std::size_t at) {
  return simd::Mul(simd::LoadU(Tag(), term.row + at), simd::Set(Tag(), term.factor));
}

HWY_INLINE auto product(const RowTerm<const double*>& term, std::size_t at) {
  return simd::Mul(simd::LoadU(Tag(), term.row + at), simd::LoadU(Tag(), term.factor + at));
}

HWY_INLINE void put(simd::Vec<Tag> sum, std::span<double> out, std::size_t at, bool add) {
  if (at + simd::Lanes(Tag()) <= out.size()) {
    simd::StoreU(add ? simd::Add(sum, simd::LoadU(Tag(), &out[at])) : sum, Tag(), &out[at]);
  } else if (at < out.size()) {
    const auto inside = simd::FirstN(Tag(), out.size() - at);
    simd::BlendedStore(add ? simd::Add(sum, simd::MaskedLoad(inside, Tag(), &out[at])) : sum, inside, Tag(),
                       &out[at]);
  }
}

// Four vectors at a time, since each addition has to wait for the one before.
template <typename Factor>
HWY_INLINE void sum_terms(std::span<const RowTerm<Factor>> terms, std::span<double> out, bool add) {
  const std::size_t lanes = simd::Lanes(Tag());
  for (std::size_t at = 0; at < out.size(); at += 4 * lanes) {
    auto first = simd::Zero(Tag());
    auto second = first;
    auto third = first;
    auto fourth = first;
    for (const RowTerm<Factor>& term : terms) {
      first = simd::Add(first, product(term, at));
      second = simd::Add(second, product(term, at + lanes));
      third = simd::Add(third, product(term, at + 2 * lanes));
      fourth = simd::Add(fourth, product(term, at + 3 * lanes));
    }
    put(first, out, at, add);
    put(second, out, at + lanes, add);
    put(third, out, at + 2 * lanes, add);
    put(fourth, out, at + 3 * lanes, add);
  }
}

void sum_scaled(std::span<const RowTerm<double>> terms, std::span<double> out, bool add) {
  sum_terms(terms, out, add);
}

void sum_paired(std::span<const RowTerm<const double*>> terms, std::span<double> out, bool add) {
  sum_terms(terms, out, add);
}

}  // namespace HWY_NAMESPACE
}  // namespace lpf
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lpf {

void sum_products(std::span<const RowTerm<double>> terms, std::span<double> out, bool add) {
  LPF_WIDEST(sum_scaled)(terms, out, add);
}

void sum_products(std::span<const RowTerm<const double*>> terms, std::span<double> out, bool add) {
  LPF_WIDEST(sum_paired)(terms, out, add);
}

}  // namespace lpf
#endif
