#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

// The pure operations, which LLVM's instructions, PTX, libdevice and the atomics all share.

namespace crl::executor {

enum class Format : std::uint8_t { Half, BFloat, Float, Double };
enum class Rounding : std::uint8_t { Nearest, Zero, Down, Up };

unsigned bitsOf(Format format);
double decode(std::uint64_t bits, Format format);
/// Rounds to the nearest.
std::uint64_t encode(double value, Format format);

constexpr std::uint64_t lowBits(std::uint64_t value, unsigned bits) {
  return value & (~std::uint64_t{0} >> (64 - bits));
}

struct Operation {
  using Bits = std::uint64_t;

  /// Null for an operation that is not known.
  Bits (*function)(Bits, Bits, Bits, const Operation&) = nullptr;
  double (*math)(double, double, double) = nullptr;
  std::uint8_t bits = 64;  ///< Of the operands. Any higher ones are ignored.
  std::uint8_t resultBits = 64;
  bool isSigned = false;
  Format format = Format::Float;
  std::uint8_t mode = 0;  ///< A truth table, a rounding, a count of lanes or a second format.
  Rounding rounding = Rounding::Nearest;  ///< Of a floating-point result.
  bool flushes = false;                   ///< Whether subnormal numbers count as zero.

  Operation rounded(Rounding how) const {
    Operation copy = *this;
    copy.rounding = how;
    return copy;
  }

  Bits operator()(Bits a, Bits b, Bits c) const {
    return lowBits(function(a, b, c, *this), resultBits);
  }
};

/// By its name in PTX, where it has one. A comparison gives one bit.
Operation integerOperation(llvm::StringRef name, unsigned bits, bool isSigned = false);
/// By its name in C. With two lanes it works on a packed pair.
Operation floatOperation(llvm::StringRef name, Format format, unsigned lanes = 1);

/// The outcomes for which a comparison holds are a sum of these, as in LLVM's predicates.
enum Outcomes : std::uint8_t { kEqual = 1, kGreater = 2, kLess = 4, kUnordered = 8 };
Operation floatComparison(unsigned outcomes, Format format);
/// Saturates, as the hardware does.
Operation floatToInteger(Format format, unsigned bits, bool isSigned, Rounding rounding);
Operation integerToFloat(unsigned bits, bool isSigned, Format format);
Operation floatToFloat(Format from, Format to);

}  // namespace crl::executor
