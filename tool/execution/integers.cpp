#include "execution/integers.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

constexpr unsigned kIntBits = 32;
/// Stands in for 2 to the 64th, which terms cannot hold.
constexpr unsigned kWidestBits = 60;

std::int64_t modulusOf(IntegerType type) {
  return std::int64_t{1} << std::min(type.bits, kWidestBits);
}

Interval valuesOf(IntegerType type) {
  const std::int64_t low = type.isSigned ? -modulusOf(type) / 2 : 0;
  return {low, low + modulusOf(type) - 1};
}

Term wrap(Term value, IntegerType type) {
  const Interval values = valuesOf(type);
  return value->range.within(values) ? value
                                     : mod(value - values.low, modulusOf(type)) + values.low;
}

bool hasMultiplierOver(Term value, std::int64_t limit) {
  return value.is(Op::Sum) &&
         llvm::any_of(value->coefficients, [&](std::int64_t c) { return std::abs(c) > limit; });
}

/// A number of known size is shifted so far that its top falls off.
bool losesTopBits(Term value, IntegerType type) {
  constexpr std::int64_t kTopByte = (std::int64_t{1} << 24) - 1;
  return hasMultiplierOver(value, kTopByte) && value->range.boundedAbove() &&
         value->range.high >= modulusOf(type);
}

/// `value` without what is packed above its low 32 bits.
Term lowWord(Term value) {
  constexpr std::int64_t kWord = std::int64_t{1} << kIntBits;
  if (!hasMultiplierOver(value, kWord - 1)) return value;
  const Polynomial parts(value);
  return parts.part([](const Monomial& m) { return m.coefficient % kWord != 0; }) +
         parts.constant() % kWord;
}

/// A multiplier this large makes a hash, not an index.
bool isHash(Term value) {
  constexpr std::int64_t kLargestStride = std::int64_t{1} << 28;
  return hasMultiplierOver(value, kLargestStride);
}

template <typename Operation>
Term towardsZero(Term a, Term b, IntegerType type, Operation operation) {
  a = normalise(a, type);
  if (a->presumedLow >= 0) return operation(a, b);
  return ite(ge(a, 0), operation(a, b), -operation(-a, b));
}

}  // namespace

Interval IntegerType::range() const {
  if (bits >= kIntBits) return isSigned ? Interval() : Interval::atLeast(0);
  return valuesOf(*this);
}

Term normalise(Term value, IntegerType type) {
  if (value.has(kAddress)) return value;
  if (value.is(Op::Constant) && type.bits > kIntBits) {
    const bool isHuge = value->value >= modulusOf(type) || (!type.isSigned && value->value < 0);
    if (isHuge) return value.pool().constant(modulusOf(type) - 1);
    return value;
  }
  if (type.bits <= kIntBits && isHash(value) && value.has(kData)) {
    // A hash of data is as free as the data, and far easier to solve for.
    return wrap(value.pool().operation("hash", value), type);
  }
  if (value.is(Op::Constant) ||
      (type.bits <= kIntBits && (isHash(value) || losesTopBits(value, type))))
    return wrap(value, type);
  if (type.isSigned || value->presumedLow >= 0) return value;
  return ite(lt(value, 0), value + modulusOf(type), value);
}

Term convert(Term value, IntegerType from, IntegerType to) {
  if (value.has(kAddress)) return value;
  if (value.is(Op::Constant)) {
    if (from.bits <= kIntBits) value = wrap(value, from);
    return to.bits <= kIntBits ? wrap(value, to) : value;
  }
  if (from.bits > kIntBits && to.bits <= kIntBits) value = lowWord(value);
  if (to.bits >= kIntBits || value->range.within(to.range())) return value;
  // A short index that overflows is a fault, where an unsigned byte that wraps is often meant to.
  const bool isSize = to.bits > 8 && value->presumedLow >= 0 && !value.has(kVarying | kData);
  const bool mayBeIndex =
      to.isSigned && !value.has(kData) && value.has(kParameter | kBlock | kCounter | kPlaceholder);
  return isSize || mayBeIndex ? value : wrap(value, to);
}

Term summand(Term value, IntegerType type) {
  constexpr std::int64_t kLargestNegative = std::int64_t{1} << 24;
  const bool isNegative = value.is(Op::Constant) && !type.isSigned && type.bits == kIntBits &&
                          value->value >= modulusOf(type) - kLargestNegative;
  return isNegative ? value - modulusOf(type) : value;
}

Term quotient(Term a, Term b, IntegerType type) {
  if (b.is(Op::Constant) && b->value < 0 && type.isSigned) return -quotient(a, -b, type);
  return towardsZero(a, b, type, [](Term x, Term y) { return div(x, y); });
}

Term remainder(Term a, Term b, IntegerType type) {
  if (b.is(Op::Constant) && b->value < 0 && type.isSigned) return remainder(a, -b, type);
  // A power of two divides the modulus, so the wrap changes nothing.
  if (!type.isSigned && b.is(Op::Constant) && b->value > 0 && modulusOf(type) % b->value == 0) {
    return mod(a, b);
  }
  return towardsZero(a, b, type, [](Term x, Term y) { return mod(x, y); });
}

}  // namespace crl
