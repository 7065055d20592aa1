// A non-negative number that neither underflows nor overflows. The logarithm's whole part is kept
// apart from the digits, which gives the range of log space without an exp and a log in each sum.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace lpf {

class Weight {
 public:
  constexpr Weight() = default;
  explicit Weight(double value) : digits_(value) {
    settle();
    settle();
  }

  static Weight from_log(double log) {
    const double scale = std::round(log / (scale_bits * std::numbers::ln2));
    Weight weight(std::exp(log - scale * (scale_bits * std::numbers::ln2)));
    weight.scale_ += static_cast<std::int64_t>(scale);
    return weight;
  }

  [[nodiscard]] bool zero() const { return digits_ == 0; }
  [[nodiscard]] double log() const {
    return std::log(digits_) + static_cast<double>(scale_) * (scale_bits * std::numbers::ln2);
  }
  [[nodiscard]] double value() const {
    if (scale_ == 0) return digits_;
    return scale_ < -3 ? 0 : std::ldexp(digits_, static_cast<int>(scale_ > 3 ? 3 : scale_) * scale_bits);
  }

  Weight& operator*=(Weight other) {
    digits_ *= other.digits_;
    scale_ += other.scale_;
    settle();
    return *this;
  }
  Weight& operator/=(Weight other) {
    digits_ /= other.digits_;
    scale_ -= other.scale_;
    settle();
    return *this;
  }
  Weight& operator+=(Weight other) {
    if (scale_ == other.scale_) {
      digits_ += other.digits_;
    } else if (zero() || (!other.zero() && other.scale_ > scale_)) {
      digits_ = other.digits_ + (other.scale_ == scale_ + 1 ? digits_ * down : 0);
      scale_ = other.scale_;
    } else if (other.scale_ == scale_ - 1) {
      digits_ += other.digits_ * down;
    }
    if (digits_ >= high) settle();
    return *this;
  }
  friend Weight operator*(Weight left, Weight right) { return left *= right; }
  friend Weight operator/(Weight left, Weight right) { return left /= right; }
  friend Weight operator+(Weight left, Weight right) { return left += right; }
  bool operator==(const Weight&) const = default;
  bool operator<(Weight other) const {
    return scale_ == other.scale_ || zero() || other.zero() ? digits_ < other.digits_ : scale_ < other.scale_;
  }

 private:
  static constexpr int scale_bits = 512;
  static constexpr double low = 0x1p-256;
  static constexpr double high = 0x1p256;
  static constexpr double down = 0x1p-512;
  static constexpr double up = 0x1p512;

  void settle() {
    if (digits_ < low) [[unlikely]] {
      scale_ = zero() ? 0 : scale_ - 1;
      digits_ *= up;
    } else if (digits_ >= high) [[unlikely]] {
      ++scale_;
      digits_ *= down;
    }
  }

  double digits_ = 0;
  std::int64_t scale_ = 0;
};

}  // namespace lpf
