#include "solver/axioms.h"
#include <llvm/ADT/bit.h>
#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Shifts by more are rare in an index, and each power adds a case.
constexpr std::int64_t kTabulatedPowers = 12;

Term axiomOfBitAnd(Term atom) {
  const Term a = atom[0];
  const Term b = atom[1];
  Terms facts;
  for (const Term side : {a, b})
    facts.push_back(implies(ge(side, 0), ge(atom, 0) && le(atom, side)));
  const Interval both = a->range.hull(b->range);
  if (both.low >= 0 && both.boundedAbove()) {
    facts.push_back(lt(a + b - atom, static_cast<std::int64_t>(llvm::bit_ceil(
                                         static_cast<std::uint64_t>(both.high + 1)))));
  }
  constexpr std::int64_t kLargestPower = std::int64_t{1} << 30;  // That an `int` holds.
  for (const auto& [x, below] : {std::pair(a, b), std::pair(b, a)}) {
    if (x == below + 1)
      facts.push_back(implies(ge(x, 1), eq(eq(atom, 0), isPowerOfTwo(x, kLargestPower))));
  }
  return allOf(atom.pool(), facts);
}

Term axiomOfBitXor(Term atom) {
  const Term a = atom[0];
  const Term b = atom[1];
  Terms facts{atom.pool().intern(Op::IsZero, a + b - bitAnd(a, b) * 2 - atom)};
  for (const std::int64_t shrink :
       {2, 4}) {  // Guards often keep the operands well inside their ranges.
    const std::int64_t limit = (atom->range.high + 1) / shrink;
    if (atom->range.boundedAbove())
      facts.push_back(implies(lt(a, limit) && lt(b, limit), lt(atom, limit)));
  }
  return allOf(atom.pool(), facts);
}

Term axiomOfPow2(Term atom) {
  const Term exponent = atom[0];
  Terms facts{
      implies(ge(exponent, kTabulatedPowers + 1), ge(atom, std::int64_t{2} << kTabulatedPowers))};
  for (std::int64_t e = 0; e <= kTabulatedPowers; ++e) {
    facts.push_back(implies(eq(exponent, e), eq(atom, std::int64_t{1} << e)));
  }
  return allOf(atom.pool(), facts);
}

/// How readily a factor is fixed: parameters first, then what has few values.
auto pivotRank(Term factor) {
  const bool isPower = hasPart(factor, kCounter, [](Term t) { return t.is(Op::Pow2); });
  return std::tuple(factor.has(kThread), factor.has(kVarying) && !isPower,
                    factor->range.high / 2 - factor->range.low / 2);
}

}  // namespace

Term rawAtMost(Term a, Term b) {
  const Term difference = a - b;
  return difference.is(Op::Constant) ? le(a, b) : a.pool().intern(Op::AtMostZero, difference);
}

Term axiomOf(Term atom) {
  TermPool& pool = atom.pool();
  switch (atom->op) {
    case Op::Div: {
      const Term rest = atom[0] - atom[1] * atom;
      return implies(ge(atom[1], 1),
                     rawAtMost(pool.constant(0), rest) && rawAtMost(rest + 1, atom[1]));
    }
    case Op::Mod:
      return implies(ge(atom[1], 1), eq(atom[0], atom[1] * div(atom[0], atom[1]) + atom) &&
                                         rawAtMost(atom + 1, atom[1]));
    case Op::BitAnd:
      return axiomOfBitAnd(atom);
    case Op::BitXor:
      return axiomOfBitXor(atom);
    case Op::Pow2:
      return axiomOfPow2(atom);
    case Op::Least: {
      const auto at = [&](Term n) { return Substitution(atom[0], n)(atom[1]); };
      // A loop that waits on memory tells nothing more, and one that never ends must prove nothing.
      if (atom[1].has(kData) && atom[1].has(kWritten)) return pool.boolean(true);
      return at(atom) && (eq(atom, 0) || (!at(atom - 1) && !at(pool.constant(0))));
    }
    default:
      return pool.boolean(true);
  }
}

Terms pivotsOf(Term atom) {
  if (atom.is(Op::Pow2)) return {atom[0]};
  if (!atom.is(Op::Product) && !atom.is(Op::BitAnd)) return {};
  Terms factors(atom->operands);
  llvm::stable_sort(factors, [](Term a, Term b) { return pivotRank(a) < pivotRank(b); });
  factors.pop_back();
  return factors;
}

Case caseAtValues(Term atom, Valuation& values) {
  TermPool& pool = atom.pool();
  Terms operands(atom->operands);
  Terms fixed;
  for (const Term pivot : pivotsOf(atom)) {
    const auto value = values.asGiven(pivot);
    if (!value) return {pool.boolean(true), pool.boolean(true)};
    fixed.push_back(eq(pivot, *value));
    *llvm::find(operands, pivot) = pool.constant(*value);
  }
  Term value = rebuild(pool, atom, operands);
  if (atom.is(Op::BitAnd) && value.is(Op::BitAnd)) {  // The mask has too many runs to fold at once.
    const auto [mask, other] =
        value[0].is(Op::Constant) ? std::pair(value[0], value[1]) : std::pair(value[1], value[0]);
    value = pool.constant(0);
    for (std::int64_t bit = 1; bit <= mask->value && bit < kUnbounded / 2; bit *= 2) {
      if ((mask->value & bit) != 0) value = value + bitAnd(other, pool.constant(bit));
    }
    if (mask->value < 0) value = atom;
  }
  return {allOf(pool, fixed), eq(atom, value)};
}

}  // namespace crl
