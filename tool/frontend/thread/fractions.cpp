#include "frontend/thread/fractions.h"

#include <llvm/ADT/APSInt.h>

#include "model/arithmetic.h"
#include "symbolic/integers.h"

namespace crl {

Fraction Fraction::whole(Term number) { return {number, number.pool().constant(1)}; }

Term Fraction::roundedDown() const { return div(numerator, denominator); }

Term Fraction::roundedUp() const { return div(numerator + denominator - 1, denominator); }

Term Fraction::truncated() const {
  return isWhole() ? numerator : quotient(numerator, denominator, {});
}

std::optional<Fraction> Fractions::of(Term bits, clang::QualType type) const {
  if (type->isIntegralOrEnumerationType()) {
    // What is loaded may be large, and is no size.
    if (bits.has(kData | kAddress)) return std::nullopt;
    return Fraction::whole(normalise(bits, {static_cast<unsigned>(context_.getTypeSize(type)),
                                            type->isSignedIntegerOrEnumerationType()}));
  }
  if (!bits.is(Op::Constant)) {
    const auto found = known_.find(bits);
    return found != known_.end() ? std::optional(found->second) : std::nullopt;
  }
  if (!type->isRealFloatingType() || context_.getTypeSize(type) > 64) return std::nullopt;
  const llvm::APFloat number(context_.getFloatTypeSemantics(type),
                             llvm::APInt(64, bits->value).trunc(context_.getTypeSize(type)));
  // Factors of sizes, such as 0.5 or 1.25, have small powers of two below the line.
  constexpr int kMostHalvings = 10;
  for (int halvings = 0; halvings <= kMostHalvings; ++halvings) {
    llvm::APSInt numerator(32, false);
    bool isExact = false;
    const auto rounding = llvm::RoundingMode::TowardZero;
    scalbn(number, halvings, rounding).convertToInteger(numerator, rounding, &isExact);
    if (isExact) {
      return Fraction{bits.pool().constant(numerator.getExtValue()),
                      bits.pool().constant(std::int64_t{1} << halvings)};
    }
  }
  return std::nullopt;
}

void Fractions::note(Term bits, Fraction value) {
  // In terms. A size is a short formula, and a longer one is the kernel's own arithmetic.
  constexpr unsigned kLargestFraction = 60;
  if (!bits.is(Op::Constant) && value.numerator->size + value.denominator->size < kLargestFraction)
    known_[bits] = value;
}

void Fractions::noteOperation(Term result, clang::BinaryOperatorKind kind, Fraction a, Fraction b) {
  // `1.f / 41 * 41` is less than 1. A size survives such an error, but two indices may then meet.
  const auto isRounded = [](Fraction x) {
    return !llvm::isPowerOf2_64(x.denominator.constant().value_or(0));
  };
  if (result.has(kThread | kBlock) && (isRounded(a) || isRounded(b))) return;
  if (kind == clang::BO_Div && b.numerator->presumedLow > 0) {
    note(result, {a.numerator * b.denominator, a.denominator * b.numerator});
  } else if (kind == clang::BO_Mul) {
    note(result, {a.numerator * b.numerator, a.denominator * b.denominator});
  } else if (kind == clang::BO_Add || kind == clang::BO_Sub) {
    const Term other = b.numerator * a.denominator * (kind == clang::BO_Add ? 1 : -1);
    note(result, {a.numerator * b.denominator + other, a.denominator * b.denominator});
  }
}

}  // namespace crl
