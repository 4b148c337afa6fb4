#pragma once

#include <algorithm>
#include <cstdint>

namespace crl {

/// Bounds at or beyond this magnitude mean "none".
inline constexpr std::int64_t kUnbounded = std::int64_t{1} << 62;

/// Holds the product of two coefficients.
__extension__ using Wide = __int128;

/// Division that rounds down. The divisor must be positive.
constexpr std::int64_t floorDivide(std::int64_t a, std::int64_t b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

constexpr std::int64_t floorModulo(std::int64_t a, std::int64_t b) {
  return a % b + (a % b < 0 ? b : 0);
}

/// The integers from `low` to `high`, both included.
struct Interval {
  std::int64_t low = -kUnbounded;
  std::int64_t high = kUnbounded;

  static constexpr Interval atLeast(std::int64_t low) { return {low, kUnbounded}; }

  bool boundedBelow() const { return low > -kUnbounded; }
  bool boundedAbove() const { return high < kUnbounded; }
  bool within(Interval outer) const { return low >= outer.low && high <= outer.high; }
  Interval hull(Interval other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }

  friend Interval operator+(Interval a, Interval b) {
    return {a.boundedBelow() && b.boundedBelow() ? clampLow(a.low + b.low) : -kUnbounded,
            a.boundedAbove() && b.boundedAbove() ? clampHigh(a.high + b.high) : kUnbounded};
  }

  friend Interval operator*(Interval a, Interval b) {
    const auto corners = {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low),
                          times(a.high, b.high)};
    return {clampLow(std::min(corners)), clampHigh(std::max(corners))};
  }

 private:
  static std::int64_t clampLow(std::int64_t v) {
    return std::clamp(v, -kUnbounded, kUnbounded - 1);
  }
  static std::int64_t clampHigh(std::int64_t v) {
    return std::clamp(v, 1 - kUnbounded, kUnbounded);
  }
  static std::int64_t times(std::int64_t a, std::int64_t b) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product))
      return (a < 0) == (b < 0) ? kUnbounded : -kUnbounded;
    return std::clamp(product, -kUnbounded, kUnbounded);
  }
};

}  // namespace crl
