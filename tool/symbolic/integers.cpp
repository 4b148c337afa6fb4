#include "symbolic/integers.h"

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

bool hasMultiplierOver(Term value, std::int64_t limit) {
  return value.is(Op::Sum) &&
         llvm::any_of(value->coefficients, [&](std::int64_t c) { return std::abs(c) > limit; });
}

/// A number of known size is shifted so far that its top falls off.
bool losesTopBits(Term value, IntegerType type) {
  // A larger multiplier shifts into the top byte of an `int`.
  constexpr std::int64_t kTopByte = (std::int64_t{1} << 24) - 1;
  return hasMultiplierOver(value, kTopByte) && value->range.boundedAbove() &&
         value->range.high > valuesOf(type).high;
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

/// Whether the ids alone, in a launch of known size, give `value` more values than its type has.
bool outgrowsType(Term value, IntegerType type) {
  const Interval range = value->range;
  return type.bits <= kIntBits && value.has(kBlock) &&
         !value.has(kParameter | kData | kCounter | kPlaceholder | kApproximate) &&
         range.boundedBelow() && range.boundedAbove() && range.high - range.low >= modulusOf(type);
}

/// Where 64-bit constants have to be folded into the range of terms.
constexpr std::int64_t kHuge = std::int64_t{1} << (kWidestBits - 1);

/// Stands in for a number from `kHuge` on. It keeps the top 20 bits, and the distance from the
/// nearest multiple of the rest if that is small, so sentinels keep their order and stay apart.
std::int64_t foldedConstant(std::uint64_t number) {
  constexpr unsigned kLowBits = 44;
  constexpr std::int64_t kSpan = std::int64_t{1} << kLowBits;
  constexpr std::int64_t kFoldedSpan = std::int64_t{1} << 38;
  constexpr std::int64_t kNear = kFoldedSpan / 4;
  const auto top = static_cast<std::int64_t>(number >> kLowBits);
  std::int64_t low = static_cast<std::int64_t>(number % kSpan);
  if (low >= kSpan - kNear) {
    low += kFoldedSpan - kSpan;
  } else if (low >= kNear) {
    low = kNear + low % (2 * kNear - 1);
  }
  return kHuge + kHuge / 2 + top * kFoldedSpan + low;
}

/// `value` with the 64-bit constants that it may be folded into the range of terms.
Term withFoldedConstants(Term value, IntegerType type) {
  if (value.is(Op::Ite) && (value->range.high >= kHuge || value->range.low <= -kHuge))
    return ite(value[0], withFoldedConstants(value[1], type), withFoldedConstants(value[2], type));
  if (!value.is(Op::Constant)) return value;
  const auto bits = static_cast<std::uint64_t>(value->value);
  if (type.isSigned && value->value <= -kHuge) return value.pool().constant(-foldedConstant(-bits));
  const bool isHuge = value->value >= kHuge || (!type.isSigned && value->value < 0);
  return isHuge ? value.pool().constant(foldedConstant(bits)) : value;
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

Term wrap(Term value, IntegerType type) {
  const Interval values = valuesOf(type);
  return value->range.within(values) ? value
                                     : mod(value - values.low, modulusOf(type)) + values.low;
}

bool mayTestWrap(Term a, Term b, IntegerType type) {
  if (a.is(Op::Constant)) std::swap(a, b);
  const Interval values = valuesOf(type);
  const bool isWholeWord = a->range.high == modulusOf(type) - 1;  // As a warp's ballot is.
  if (type.bits < kIntBits || a.has(kAddress) || b.has(kAddress) || (a - b).is(Op::Constant) ||
      !(a.has(kData) || isWholeWord) || (a->range.within(values) && b->range.within(values)))
    return false;
  // Signed arithmetic must not overflow, but an unsigned number may be taken for a signed one.
  return !type.isSigned || (b.is(Op::Constant) && (a.is(Op::Apply) || isWholeWord));
}

Term normalise(Term value, IntegerType type) {
  if (value.has(kAddress)) return value;
  if (type.bits > kIntBits) {
    value = withFoldedConstants(value, type);
    if (value.is(Op::Constant)) return value;
  }
  if (type.bits <= kIntBits && isHash(value) && value.has(kData) &&
      !value->range.within(valuesOf(type))) {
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
  if (to.bits < from.bits && outgrowsType(value, to)) return wrap(value, to);
  if (to.bits >= kIntBits || value->range.within(to.range())) return value;
  // A short index that overflows is a fault, where an unsigned byte that wraps is often meant to.
  const bool isSize = to.bits > 8 && value->presumedLow >= 0 && !value.has(kVarying | kData);
  const bool mayBeIndex =
      to.isSigned && !value.has(kData) && value.has(kParameter | kBlock | kCounter | kPlaceholder);
  return isSize || mayBeIndex ? value : wrap(value, to);
}

Term resultOf(Term value, IntegerType type) {
  if (value.is(Op::Constant)) return convert(value, type, type);
  return outgrowsType(value, type) && !isHash(value) ? wrap(value, type) : value;
}

Term summand(Term value, IntegerType type) {
  // An unsigned constant this close to 2^32 is a negative offset that was converted.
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
