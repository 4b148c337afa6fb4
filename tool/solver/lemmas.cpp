#include "solver/lemmas.h"

#include <llvm/ADT/bit.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

constexpr std::int64_t kTabulatedPowers = 12;
constexpr std::size_t kMostLemmasPerRound = 24;
constexpr std::size_t kMostCofactors = 24;

/// A comparison that the ranges of its sides do not fold away: the solver has yet to learn them.
Term rawAtMost(Term a, Term b) {
  const Term difference = a - b;
  return difference.is(Op::Constant) ? le(a, b) : a.pool().intern(Op::AtMostZero, difference);
}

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
  for (const auto& [x, below] : {std::pair(a, b), std::pair(b, a)}) {
    if (x == below + 1)
      facts.push_back(implies(ge(x, 1), eq(eq(atom, 0), isPowerOfTwo(x, std::int64_t{1} << 30))));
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
  const bool isPower = !collect(factor, kCounter, [](Term t) { return t.is(Op::Pow2); }).empty();
  return std::tuple(factor.has(kThread), factor.has(kVarying) && !isPower,
                    factor->range.high / 2 - factor->range.low / 2);
}

Term digitLemma(Term factor, Term cofactor) {
  const Term product = factor * cofactor;
  return implies(ge(factor, 0), implies(ge(cofactor, 1), rawAtMost(factor, product)) &&
                                    implies(le(cofactor, -1), rawAtMost(product, -factor)) &&
                                    implies(eq(cofactor, 0) || eq(factor, 0), eq(product, 0)));
}

bool breaksDigitLemma(std::int64_t factor, std::int64_t cofactor, std::int64_t product) {
  if (factor < 0) return false;
  if (cofactor == 0 || factor == 0) return product != 0;
  return cofactor > 0 ? product < factor : product > -factor;
}

}  // namespace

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

void Congruences::learnFrom(Term condition) {
  walk(condition, [&](Term part) {
    if (part.is(Op::Least) || !visited_.insert(part).second) return false;
    if (part.is(Op::Apply) && !part->operands.empty()) applications_[part->symbol].push_back(part);
    return true;
  });
}

Terms Congruences::brokenBy(Valuation& values) const {
  Terms lemmas;
  const auto same = [&](Term a, Term b) {
    return a == b || values.exactly(a) == values.exactly(b);
  };
  for (const auto& [symbol, applications] : applications_) {
    for (const auto [index, a] : llvm::enumerate(applications)) {
      for (const Term b : llvm::ArrayRef(applications).take_front(index)) {
        if (same(a, b) || !llvm::equal(a->operands, b->operands, same)) continue;
        Terms equal;
        for (const auto [x, y] : llvm::zip(a->operands, b->operands)) equal.push_back(eq(x, y));
        lemmas.push_back(implies(allOf(a.pool(), equal), eq(a, b)));
        if (lemmas.size() == kMostLemmasPerRound) return lemmas;
      }
    }
  }
  return lemmas;
}

void DigitLemmas::learnFrom(Term condition) {
  walk(condition, [&](Term part) {
    if (part.is(Op::Least) || part.is(Op::Apply) || !visited_.insert(part).second) return false;
    if (part.is(Op::Product)) factors_.insert_range(part->operands);
    if ((part.is(Op::Div) || part.is(Op::Mod)) && !part[1].is(Op::Constant))
      factors_.insert(primitivePart(part[1]));
    if (part.is(Op::Sum) || part.is(Op::Product)) polynomials_.insert(part);
    return true;
  });
}

void DigitLemmas::addCofactors(Term polynomial, int depth) {
  if (polynomial.is(Op::Constant) || polynomial.pool().isExhausted() ||
      !split_.insert(polynomial).second)
    return;
  for (const Term factor : factors_) {
    const auto [quotient, remainder] = splitBy(polynomial, factor);
    if (quotient.equals(0)) continue;
    auto& known = cofactors_[factor];
    if (known.size() < kMostCofactors) known.insert(primitivePart(quotient));
    if (depth > 0) {
      addCofactors(quotient, depth - 1);
      addCofactors(remainder, depth - 1);
    }
  }
}

/// Equal operands give equal results, and `x ^ y` gives back `y` from `x`.
void DigitLemmas::addCongruences(Valuation& values, llvm::ArrayRef<Term> atoms, Terms& lemmas) {
  for (const auto [index, a] : llvm::enumerate(atoms)) {
    if (a.is(Op::Apply) || a.is(Op::Least)) continue;
    for (const Term b : atoms.take_front(index)) {
      if (a->op != b->op || a->operands.size() != b->operands.size()) continue;
      const auto same = [&](Term x, Term y) { return values.asGiven(x) == values.asGiven(y); };
      const auto consider = [&](llvm::ArrayRef<Term> left, llvm::ArrayRef<Term> right, Term x,
                                Term y) {
        if (same(x, y) || !llvm::equal(left, right, same)) return;
        Terms equal;
        for (const auto [p, q] : llvm::zip(left, right)) equal.push_back(eq(p, q));
        lemmas.push_back(implies(allOf(a.pool(), equal), eq(x, y)));
      };
      consider(a->operands, b->operands, a, b);
      if (!a.is(Op::BitXor)) continue;
      for (const int i : {0, 1}) {
        for (const int j : {0, 1}) {
          consider({a[i], a}, {b[j], b}, a[1 - i], b[1 - j]);
          consider({a[i], a}, {b[j], b[1 - j]}, a[1 - i], b);
          consider({b[j], b}, {a[i], a[1 - i]}, b[1 - j], a);
        }
      }
    }
  }
}

Terms DigitLemmas::brokenBy(Valuation& values, llvm::ArrayRef<Term> atoms) {
  if (factors_.size() > limits::kAtomsPerQuery) return {};
  if (factorsSplitBy_ != factors_.size()) split_.clear();
  factorsSplitBy_ = factors_.size();
  for (const Term polynomial : polynomials_) addCofactors(polynomial, 2);
  Terms lemmas;
  const auto consider = [&](Term factor, Term cofactor) {
    if (cofactor.is(Op::Constant) || lemmas.size() >= kMostLemmasPerRound) return;
    cofactor = primitivePart(cofactor);
    const auto n = values.asGiven(factor);
    const auto q = values.asGiven(cofactor);
    const auto product = values.asGiven(factor * cofactor);
    if (n && q && product && breaksDigitLemma(*n, *q, *product))
      lemmas.push_back(digitLemma(factor, cofactor));
  };
  for (const auto& [factor, cofactors] : cofactors_) {
    for (const Term cofactor : cofactors) consider(factor, cofactor);
  }
  if (lemmas.empty()) {
    for (const auto& [factor, cofactors] : cofactors_) {
      for (const auto [index, a] : llvm::enumerate(cofactors)) {
        for (const Term b : cofactors.getArrayRef().take_front(index)) consider(factor, a - b);
      }
    }
  }
  addCongruences(values, atoms, lemmas);
  return lemmas;
}

}  // namespace crl
