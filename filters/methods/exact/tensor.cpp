#include "filters/methods/exact/tensor.hpp"

#include <sys/mman.h>

#include <cmath>

#include "filters/methods/exact/sums.hpp"

namespace lpf {
namespace {

// Faulting in small pages would take longer than the arithmetic.
std::shared_ptr<double[]> allocate(std::size_t size) {
  constexpr std::size_t page = 2 << 20;
  const std::size_t bytes = 8 * (size + row_padding);
  std::shared_ptr<double[]> values;
  if (bytes < page) {
    values = std::make_shared_for_overwrite<double[]>(size + row_padding);
  } else {
    // Sizes are often powers of two, and the padding is not worth a huge page of its own.
    const std::size_t huge = (bytes + page * 7 / 8) / page * page;
    void* block = nullptr;
    if (posix_memalign(&block, page, std::max(bytes, huge)) != 0) throw std::bad_alloc();
    values.reset(static_cast<double*>(block), std::free);
    madvise(block, huge, MADV_HUGEPAGE);
  }
  std::fill_n(values.get() + size, row_padding, 0);
  return values;
}

}  // namespace

Tensor::Tensor(Axes axes_in) : axes(std::move(axes_in)) {
  for (const Axis& axis : axes) size *= axis.size;
  values = allocate(size);
}

Tensor Tensor::zeros(Axes axes) {
  Tensor tensor(std::move(axes));
  std::fill_n(tensor.values.get(), tensor.size, 0);
  return tensor;
}

Tensor Tensor::one() {
  Tensor tensor{Axes()};
  tensor.values[0] = 1;
  return tensor;
}

void Tensor::measure() {
  double least = INFINITY;
  double greatest = 0;
  for (const double value : std::span(values.get(), size)) {
    least = std::min(least, value > 0 ? value : INFINITY);
    greatest = std::max(greatest, value);
  }
  low = greatest > 0 ? std::ilogb(least) : 0;
  high = greatest > 0 ? std::ilogb(greatest) + 1 : 0;
}

// The values may be shared, so they are copied.
void Tensor::centre() {
  measure();
  const int shift = (low + high) / 2;
  const std::shared_ptr<double[]> old = std::exchange(values, allocate(size));
  const double factor = std::ldexp(1.0, -shift);
  for (std::size_t i = 0; i < size; ++i) values.get()[i] = old.get()[i] * factor;
  scale /= Weight(factor);
  low -= shift;
  high -= shift;
}

}  // namespace lpf
