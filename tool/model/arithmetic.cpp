#include "model/arithmetic.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

#include <numeric>

#include "model/logic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Products with more monomials, or of a higher degree, are left opaque.
constexpr std::size_t kMostMonomials = 96;
constexpr std::size_t kHighestDegree = 8;

Term combine(Term a, Term b, std::int64_t scale) {
  Polynomial sum(a);
  sum.add(b, scale);
  return sum.toTerm();
}

Term multiplyMonomials(const Monomial& a, const Monomial& b) {
  llvm::SmallVector<Term, 6> atoms(a.factors());
  llvm::append_range(atoms, b.factors());
  if (atoms.size() > kHighestDegree) return a.term.pool().operation("product", {a.term, b.term});
  return productOf(a.term.pool(), atoms);
}

/// A factor of `divisor` that leaves a remainder below itself: (4x + 3) / 8 is x / 2.
std::int64_t cancellingFactor(Term dividend, std::int64_t divisor) {
  std::int64_t best = 1;
  const Polynomial parts(dividend);
  for (const Monomial& monomial : parts.monomials()) {
    const std::int64_t factor = std::gcd(monomial.coefficient, divisor);
    if (factor <= best) continue;
    const Term low = splitBy(dividend, dividend.pool().constant(factor)).remainder;
    if (low->range.within({0, factor - 1})) best = factor;
  }
  return best;
}

/// The quotient, if the ranges allow only one.
std::optional<std::int64_t> evidentQuotient(Term a, Term b) {
  if (a->range.low >= 0 && a->range.high < std::max<std::int64_t>(b->range.low, 1)) return 0;
  if (a.is(Op::Mod) && a[1] == b) return 0;
  if (!b.is(Op::Constant) || !a->range.boundedBelow() || !a->range.boundedAbove()) return {};
  const std::int64_t quotient = floorDivide(a->range.low, b->value);
  return quotient == floorDivide(a->range.high, b->value) ? std::optional(quotient) : std::nullopt;
}

/// Takes whole multiples of `b` out of `a`, unless that would bring new monomials in.
QuotientAndRest takeMultiples(Term a, Term b) {
  const QuotientAndRest digits = splitBy(a, b);
  if (b.is(Op::Sum) && (b->value != 0 || b->operands.size() > 1) &&
      digits.remainder->size >= a->size) {
    return {a.pool().constant(0), a};
  }
  return digits;
}

Term maskedBy(Term a, std::int64_t mask) {
  if (a.is(Op::BitXor) && mask > 0 && llvm::has_single_bit(static_cast<std::uint64_t>(mask)))
    return ne(mod(div(a[0], mask), 2), mod(div(a[1], mask), 2)) * mask;
  // An address that is rounded down has to stay in sight.
  if (mask < 0 && !a.has(kAddress) && llvm::has_single_bit(static_cast<std::uint64_t>(-mask)))
    return div(a, -mask) * -mask;
  if (mask < 0) return a - maskedBy(a, ~mask);
  Term result = a.pool().constant(0);
  for (auto rest = static_cast<std::uint64_t>(mask); rest != 0;) {
    const int start = llvm::countr_zero(rest);
    const int length = llvm::countr_one(rest >> start);
    const std::int64_t unit = std::int64_t{1} << start;
    result = result + mod(div(a, unit), std::int64_t{1} << length) * unit;
    rest &= ~(((std::uint64_t{1} << length) - 1) << start);
  }
  return result;
}

bool isSimpleMask(std::int64_t mask) {
  // Up to three runs of ones. Each edge of a run costs a remainder.
  constexpr int kMostEdges = 6;
  const auto bits = static_cast<std::uint64_t>(mask < 0 ? ~mask : mask);
  return bits < kUnbounded / 2 && llvm::popcount(bits ^ (bits << 1U)) <= kMostEdges;
}

/// Whether `x & (size - 1)` is meant as a remainder: `size` is a multiple of a parameter, or of a
/// power of two, and so is taken to be a power of two itself.
bool isPowerOfTwoSize(Term size) {
  switch (size->op) {
    case Op::Constant:
      return size->value > 0 && llvm::has_single_bit(static_cast<std::uint64_t>(size->value));
    case Op::Pow2:
      return true;
    case Op::Apply:
      return !size.has(kVarying | kData | kBound);
    case Op::Sum:
      return size->value == 0 && size->operands.size() == 1 && isPowerOfTwoSize(size[0]) &&
             isPowerOfTwoSize(size.pool().constant(size->coefficients[0]));
    case Op::Div:
    case Op::Product:
      return llvm::all_of(size->operands, isPowerOfTwoSize);
    default:
      return false;
  }
}

/// Whether all bits of `low` lie below the lowest bit that `high` can have.
bool bitsApart(Term high, Term low) {
  if (low.is(Op::Mod) && low[1].is(Op::Pow2)) return splitBy(high, low[1]).remainder.equals(0);
  const Polynomial parts(high);
  const std::int64_t step = std::gcd(parts.content(), parts.constant());
  return low->range.within({0, (step & -step) - 1});
}

/// `a`, where it is itself a choice that `condition` settles.
Term assuming(Term a, Term condition) {
  if (a == condition) return a.pool().constant(1);
  if (!a.is(Op::Ite)) return a;
  if (a[0] == condition) return a[1];
  return a[0] == !condition ? a[2] : a;
}

}  // namespace

Term operator+(Term a, Term b) {
  if (a.is(Op::Constant)) return b + a->value;
  return b.is(Op::Constant) ? a + b->value : combine(a, b, 1);
}
Term operator-(Term a, Term b) {
  if (a == b) return a.pool().constant(0);
  return b.is(Op::Constant) && b->value > -kUnbounded ? a + -b->value : combine(a, b, -1);
}

Term operator+(Term a, std::int64_t b) {
  if (b == 0) return a;
  if (std::int64_t sum = 0; a.is(Op::Constant) && !__builtin_add_overflow(a->value, b, &sum))
    return a.pool().constant(sum);
  Polynomial sum(a);
  sum.addConstant(b);
  return sum.toTerm();
}

Term operator*(Term a, std::int64_t b) {
  if (b == 1) return a;
  if (std::int64_t exact = 0; a.is(Op::Constant) && !__builtin_mul_overflow(a->value, b, &exact))
    return a.pool().constant(exact);
  Polynomial product(a.pool());
  product.add(a, b);
  return product.toTerm();
}

Term operator*(Term a, Term b) {
  if (b.is(Op::Constant)) return a * b->value;
  if (a.is(Op::Constant)) return b * a->value;
  const Polynomial left(a);
  const Polynomial right(b);
  if (left.monomials().size() * right.monomials().size() > kMostMonomials) {
    return a.pool().operation("product", {a, b});
  }
  Polynomial product(a.pool());
  const auto add = [&](Term monomial, std::int64_t first, std::int64_t second) {
    std::int64_t both = 0;
    if (__builtin_mul_overflow(first, second, &both)) return product.add(monomial * first, second);
    product.add(monomial, both);
  };
  if (left.constant() != 0) product.add(b, left.constant());
  for (const Monomial& x : left.monomials()) {
    if (right.constant() != 0) add(x.term, x.coefficient, right.constant());
    for (const Monomial& y : right.monomials())
      add(multiplyMonomials(x, y), x.coefficient, y.coefficient);
  }
  return product.toTerm();
}

Term div(Term a, Term b) {
  TermPool& pool = a.pool();
  if (b.is(Op::Constant) && b->value <= 0) return pool.operation("divide", {a, b});
  if (a.is(Op::Constant) && b.is(Op::Constant))
    return pool.constant(floorDivide(a->value, b->value));
  const auto [whole, rest] = takeMultiples(a, b);
  if (const auto quotient = evidentQuotient(rest, b)) return whole + *quotient;
  if (rest.is(Op::Div)) return whole + div(rest[0], rest[1] * b);
  if (rest.is(Op::Mod)) {  // A digit has one form: x / step % count.
    const auto [count, uneven] = splitBy(rest[1], b);
    if (uneven.equals(0)) return whole + mod(div(rest[0], b), count);
  }
  if (b.is(Op::Constant)) {
    if (const std::int64_t factor = cancellingFactor(rest, b->value); factor > 1) {
      return whole + div(splitBy(rest, pool.constant(factor)).quotient, b->value / factor);
    }
  }
  return whole + pool.intern(Op::Div, {rest, b});
}

Term mod(Term a, Term b) {
  TermPool& pool = a.pool();
  if (b.is(Op::Constant) && b->value <= 0) return pool.operation("remainder", {a, b});
  if (a.is(Op::Constant) && b.is(Op::Constant))
    return pool.constant(floorModulo(a->value, b->value));
  const Term rest = takeMultiples(a, b).remainder;
  if (const auto quotient = evidentQuotient(rest, b)) return rest - b * *quotient;
  if (rest.is(Op::Mod) && splitBy(rest[1], b).remainder.equals(0)) return mod(rest[0], b);
  if (b.is(Op::Constant)) {
    if (const std::int64_t factor = cancellingFactor(rest, b->value); factor > 1) {
      const auto [high, low] = splitBy(rest, pool.constant(factor));
      return mod(high, b->value / factor) * factor + low;
    }
  }
  return pool.intern(Op::Mod, {rest, b});
}

Term differenceOrRemainder(Term a, Term b) {
  const Polynomial parts(b);
  for (const Monomial& monomial : parts.monomials()) {
    for (const Term factor : monomial.factors()) {
      if (!factor.is(Op::Div) && !factor.is(Op::Mod)) continue;
      // Nested divisions are merged, so the divisor as written may be a part of this one.
      const Term divisor = splitBy(b, factor).quotient;
      if (!divisor.equals(0) && divisor->presumedLow >= 0 && div(a, divisor) * divisor == b) {
        return mod(a, divisor);
      }
    }
  }
  return a - b;
}

Term sizeBehindMask(Term x, Term mask) {
  if (mask.is(Op::Constant) || !x.has(kThread | kBlock | kData | kCounter)) return {};
  if (isPowerOfTwoSize(mask + 1) && x != mask + 1) return mask + 1;
  return isPowerOfTwoSize(-mask) ? -mask : Term();
}

Term bitAnd(Term a, Term b) {
  TermPool& pool = a.pool();
  if (a.is(Op::Constant) && b.is(Op::Constant)) return pool.constant(a->value & b->value);
  if (a == b) return a;
  if (a->range.within({0, 1}) && b->range.within({0, 1})) return truth(a) && truth(b);
  for (const auto& [x, mask] : {std::pair(a, b), std::pair(b, a)}) {
    if (mask.is(Op::Constant) && isSimpleMask(mask->value)) return maskedBy(x, mask->value);
    if (bitsApart(x, mask)) return pool.constant(0);
    if (mask.is(Op::Pow2)) {
      if (const Term bit = mod(div(x, mask), 2); bit.is(Op::Constant)) return mask * bit;
    }
    const Term size = sizeBehindMask(x, mask);
    if (size.exists()) return size == -mask ? div(x, size) * size : mod(x, size);
  }
  return pool.intern(Op::BitAnd, {std::min(a, b), std::max(a, b)});
}

Term bitOr(Term a, Term b) {
  if (a->range.within({0, 1}) && b->range.within({0, 1})) return truth(a) || truth(b);
  return a + b - bitAnd(a, b);
}

Term bitXor(Term a, Term b) {
  if (a->range.within({0, 1}) && b->range.within({0, 1})) return ne(a, b);
  const Term both = bitAnd(a, b);
  if (both.is(Op::Constant) || a.is(Op::Constant) || b.is(Op::Constant) || a == b)
    return a + b - both * 2;
  return a.pool().intern(Op::BitXor, {std::min(a, b), std::max(a, b)});
}

Term pow2(Term exponent) {
  TermPool& pool = exponent.pool();
  // A higher power of two reaches `kUnbounded`.
  constexpr std::int64_t kLargest = 61;
  const std::int64_t fixed = Polynomial(exponent).constant();
  if (exponent.is(Op::Constant)) {
    return fixed >= 0 && fixed <= kLargest ? pool.constant(std::int64_t{1} << fixed)
                                           : pool.operation("shift", exponent);
  }
  if (fixed > 0 && fixed <= kLargest && (exponent - fixed)->presumedLow >= 0) {
    return pow2(exponent - fixed) * (std::int64_t{1} << fixed);
  }
  return pool.intern(Op::Pow2, exponent);
}

Term ite(Term condition, Term then, Term otherwise) {
  if (then == otherwise) return then;
  condition = truth(condition);
  if (condition.is(Op::Constant)) return condition.isTrue() ? then : otherwise;
  if (condition.is(Op::NonZero)) return ite(!condition, otherwise, then);
  then = assuming(then, condition);
  otherwise = assuming(otherwise, !condition);
  if (then == otherwise) return then;
  const auto isBoolean = [](Term t) { return t.isCondition() || t.isTrue() || t.isFalse(); };
  if (isBoolean(then) && isBoolean(otherwise)) {
    if (then.isTrue()) return condition || otherwise;
    if (otherwise.isTrue()) return !condition || then;
    return (condition && then) || (!condition && otherwise);
  }
  // What both sides share stays outside, where the algebra can see it.
  const Polynomial other(otherwise);
  const Term shared = Polynomial(then).part(
      [&](const Monomial& m) { return other.coefficientOf(m.term) == m.coefficient; });
  if (!shared.equals(0)) return shared + ite(condition, then - shared, otherwise - shared);
  return then.pool().intern(Op::Ite, {condition, then, otherwise});
}

Term minimum(Term a, Term b) { return a < b ? ite(le(a, b), a, b) : ite(le(b, a), b, a); }
Term maximum(Term a, Term b) { return a < b ? ite(le(a, b), b, a) : ite(le(b, a), a, b); }

bool isExtreme(Term term, std::int64_t sign) {
  if (!term.is(Op::Ite)) return false;
  const Term gap = (term[1] - term[2]) * (sign > 0 ? 1 : -1);
  return term[0] == le(gap, 0) || term[0] == lt(gap, 0);
}

Term least(Term variable, Term condition) {
  TermPool& pool = variable.pool();
  if (!contains(condition, variable)) return pool.constant(0);
  if (condition.is(Op::AtMostZero)) {
    const Term gap = condition[0] + variable;
    if (gap.is(Op::Constant)) return maximum(gap, pool.constant(0));
  }
  return pool.intern(Op::Least, {variable, condition});
}

}  // namespace crl
