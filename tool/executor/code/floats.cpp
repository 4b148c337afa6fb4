#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <numbers>

#include "executor/code/arithmetic.h"

namespace crl::executor {
namespace {

using Bits = Operation::Bits;
using Math = decltype(Operation::math);

constexpr unsigned kHalfFraction = 10;
constexpr unsigned kBFloatFraction = 7;

int biasOf(unsigned fractionBits) { return (1 << (14 - fractionBits)) - 1; }

double decodeShort(Bits bits, unsigned fractionBits) {
  const int bias = biasOf(fractionBits);
  const auto exponent = static_cast<int>((bits & 0x7fff) >> fractionBits);
  const Bits fraction = lowBits(bits, fractionBits);
  const double size =
      exponent == 0
          ? std::ldexp(fraction, 1 - bias - static_cast<int>(fractionBits))
          : std::bit_cast<double>(Bits(exponent > 2 * bias ? 2047 : exponent - bias + 1023) << 52 |
                                  fraction << (52 - fractionBits));
  return (bits & 0x8000) != 0 ? -size : size;
}

Bits encodeShort(double value, unsigned fractionBits) {
  if (std::isnan(value)) return 0x7fff;
  const int bias = biasOf(fractionBits);
  const auto bits = std::bit_cast<Bits>(value);
  const Bits sign = bits >> 63 << 15;
  const int exponent = static_cast<int>(bits >> 52 & 2047) - 1023 + bias;
  const unsigned dropped = 52 - fractionBits + std::max(1 - exponent, 0);
  if (dropped > 54) return sign;
  const Bits mantissa = lowBits(bits, 52) | Bits{1} << 52;
  const Bits rounded =
      (mantissa + (Bits{1} << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped;
  const Bits size = (Bits(std::max(exponent - 1, 0)) << fractionBits) + rounded;
  return sign | std::min(size, Bits(2 * bias + 1) << fractionBits);
}

/// The nearest number, or its neighbour if the rounding has a direction.
Bits encodeRounded(long double exact, Bits nearest, Format format, Rounding rounding) {
  if (rounding == Rounding::Nearest) return nearest;
  const long double size = std::fabs(decode(nearest, format));
  if (rounding == (exact > 0 ? Rounding::Up : Rounding::Down))
    return size < std::fabs(exact) ? nearest + 1 : nearest;
  return size > std::fabs(exact) ? nearest - 1 : nearest;
}

/// With a direction, or without subnormal numbers.
Bits applyUnusually(Bits a, Bits b, Bits c, const Operation& o) {
  const double least = !o.flushes ? 0 : o.format == Format::Half ? 0x1p-14 : 0x1p-126;
  const auto flush = [&](Bits bits) {
    const double x = decode(bits, o.format);
    return std::fabs(x) < least ? std::copysign(0.0, x) : x;
  };
  const std::array operands{flush(a), flush(b), flush(c)};
  std::fesetround(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                             FE_UPWARD}[static_cast<int>(o.rounding)]);
  const double result = o.math(operands[0], operands[1], operands[2]);
  std::fesetround(FE_TONEAREST);
  return encode(flush(encodeRounded(result, encode(result, o.format), o.format, o.rounding)),
                o.format);
}

/// For formats whose products a double holds. It rounds to odd, so a second rounding does no harm.
double narrowFma(double x, double y, double z) {
  const double product = x * y;
  const double sum = product + z;
  const double error =
      std::fabs(product) > std::fabs(z) ? z - (sum - product) : product - (sum - z);
  const bool isSettled = !std::isfinite(sum) || error == 0 || std::bit_cast<Bits>(sum) % 2 != 0;
  return isSettled ? sum : std::nextafter(sum, error * INFINITY);
}

/// Of two zeros, the negative one is the lesser.
double lesser(double x, double y) { return x == y ? (std::signbit(x) ? x : y) : std::fmin(x, y); }

/// A double holds the exact sum, product or quotient closely enough to round to the same result.
Bits applyMath(Bits a, Bits b, Bits c, const Operation& o) {
  const auto lane = [&](unsigned shift) {
    if (o.flushes || o.rounding != Rounding::Nearest)
      return applyUnusually(a >> shift, b >> shift, c >> shift, o) << shift;
    return encode(o.math(decode(a >> shift, o.format), decode(b >> shift, o.format),
                         decode(c >> shift, o.format)),
                  o.format)
           << shift;
  };
  return o.mode == 2 ? lane(0) | lane(bitsOf(o.format)) : lane(0);
}

Bits compare(Bits a, Bits b, Bits /*unused*/, const Operation& o) {
  const double x = decode(a, o.format);
  const double y = decode(b, o.format);
  const unsigned outcome = (x == y ? kEqual : 0) | (x > y ? kGreater : 0) | (x < y ? kLess : 0);
  return (o.mode & (outcome != 0 ? outcome : kUnordered)) != 0 ? 1 : 0;
}

Bits toInteger(Bits a, Bits /*unused*/, Bits /*unused*/, const Operation& o) {
  const double x = decode(a, o.format);
  if (std::isnan(x))
    return o.resultBits == 64 || o.format == Format::Double ? Bits{1} << (o.resultBits - 1) : 0;
  const double whole = std::array{std::rint(x), std::trunc(x), std::floor(x), std::ceil(x)}[o.mode];
  const Bits most = lowBits(~Bits{0}, o.resultBits) >> (o.isSigned ? 1 : 0);
  if (whole >= static_cast<double>(most)) return most;
  if (whole >= 0) return static_cast<Bits>(whole);
  if (!o.isSigned) return 0;
  return whole < -static_cast<double>(most) ? ~most : static_cast<std::int64_t>(whole);
}

Bits fromInteger(Bits a, Bits /*unused*/, Bits /*unused*/, const Operation& o) {
  const auto convert = [&](auto number) {
    const double near =
        o.format == Format::Float ? static_cast<float>(number) : static_cast<double>(number);
    return encodeRounded(number, encode(near, o.format), o.format, o.rounding);
  };
  return o.isSigned ? convert(llvm::SignExtend64(a, o.bits)) : convert(lowBits(a, o.bits));
}

#define CRL_MATH(expression)                                                     \
  [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { \
    return expression;                                                           \
  }
#define CRL_UNARY(name) {#name, CRL_MATH(std::name(x))}
#define CRL_BINARY(name) {#name, CRL_MATH(std::name(x, y))}

const llvm::StringMap<Math>& functions() {
  // clang-format off
  static const llvm::StringMap<Math> table{
      {"add", CRL_MATH(x + y)}, {"sub", CRL_MATH(x - y)}, {"mul", CRL_MATH(x * y)},
      {"div", CRL_MATH(x / y)}, {"neg", CRL_MATH(-x)}, {"rcp", CRL_MATH(1 / x)},
      {"fma", CRL_MATH(std::fma(x, y, z))}, {"rsqrt", CRL_MATH(1 / std::sqrt(x))},
      {"exp10", CRL_MATH(std::pow(10.0, x))}, {"saturate", CRL_MATH(x > 0 ? std::min(x, 1.0) : 0)},
      {"sinpi", CRL_MATH(std::sin(x * std::numbers::pi))},
      {"cospi", CRL_MATH(std::cos(x * std::numbers::pi))},
      CRL_UNARY(fabs), CRL_UNARY(sqrt), CRL_UNARY(cbrt), CRL_UNARY(exp), CRL_UNARY(exp2),
      CRL_UNARY(expm1), CRL_UNARY(log), CRL_UNARY(log2), CRL_UNARY(log10), CRL_UNARY(log1p),
      CRL_UNARY(sin), CRL_UNARY(cos), CRL_UNARY(tan), CRL_UNARY(asin), CRL_UNARY(acos),
      CRL_UNARY(atan), CRL_UNARY(sinh), CRL_UNARY(cosh), CRL_UNARY(tanh), CRL_UNARY(erf),
      CRL_UNARY(erfc), CRL_UNARY(floor), CRL_UNARY(ceil), CRL_UNARY(trunc), CRL_UNARY(round),
      CRL_UNARY(rint), CRL_UNARY(nearbyint), CRL_UNARY(asinh), CRL_UNARY(acosh), CRL_UNARY(atanh),
      CRL_UNARY(logb), CRL_UNARY(tgamma),
      {"fmin", CRL_MATH(lesser(x, y))}, {"fmax", CRL_MATH(-lesser(-x, -y))},
      {"minimum", CRL_MATH(std::isunordered(x, y) ? NAN : lesser(x, y))},
      {"maximum", CRL_MATH(std::isunordered(x, y) ? NAN : -lesser(-x, -y))},
      CRL_BINARY(fmod), CRL_BINARY(pow), CRL_BINARY(atan2),
      CRL_BINARY(hypot), CRL_BINARY(copysign), CRL_BINARY(fdim), CRL_BINARY(remainder)};
  // clang-format on
  return table;
}

#undef CRL_BINARY
#undef CRL_UNARY
#undef CRL_MATH

std::uint8_t byte(unsigned value) { return static_cast<std::uint8_t>(value); }

}  // namespace

unsigned bitsOf(Format format) { return std::array{16, 16, 32, 64}[static_cast<int>(format)]; }

double decode(std::uint64_t bits, Format format) {
  if (format == Format::Float) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (format == Format::Double) return std::bit_cast<double>(bits);
  return decodeShort(bits, format == Format::Half ? kHalfFraction : kBFloatFraction);
}

std::uint64_t encode(double value, Format format) {
  if (format == Format::Float) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (format == Format::Double) return std::bit_cast<std::uint64_t>(value);
  return encodeShort(value, format == Format::Half ? kHalfFraction : kBFloatFraction);
}

Operation floatOperation(llvm::StringRef name, Format format, unsigned lanes) {
  const Math math =
      name == "fma" && format != Format::Double ? narrowFma : functions().lookup(name);
  return {.function = math != nullptr ? applyMath : nullptr,
          .math = math,
          .resultBits = byte(bitsOf(format) * lanes),
          .format = format,
          .mode = byte(lanes)};
}

Operation floatComparison(unsigned outcomes, Format format) {
  return {.function = compare, .resultBits = 1, .format = format, .mode = byte(outcomes)};
}

Operation floatToInteger(Format format, unsigned bits, bool isSigned, Rounding rounding) {
  return {.function = toInteger,
          .resultBits = byte(bits),
          .isSigned = isSigned,
          .format = format,
          .mode = static_cast<std::uint8_t>(rounding)};
}

Operation integerToFloat(unsigned bits, bool isSigned, Format format) {
  return {.function = fromInteger, .bits = byte(bits), .isSigned = isSigned, .format = format};
}

Operation floatToFloat(Format from, Format to) {
  const auto convert = [](Bits a, Bits, Bits, const Operation& o) {
    const double exact = decode(a, o.format);
    const auto format = static_cast<Format>(o.mode);
    return encodeRounded(exact, encode(exact, format), format, o.rounding);
  };
  return {.function = convert, .format = from, .mode = static_cast<std::uint8_t>(to)};
}

}  // namespace crl::executor
