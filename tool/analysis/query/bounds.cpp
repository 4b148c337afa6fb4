#include "analysis/query/bounds.h"

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// Most inequalities are about other terms, which shows without taking them apart.
bool mayCancel(Term inequality, const Monomial& monomial) {
  return llvm::any_of(
      inequality.is(Op::Sum) ? inequality->operands : llvm::ArrayRef(inequality), [&](Term part) {
        return llvm::is_contained(monomial.factors(), part.is(Op::Product) ? part[0] : part);
      });
}

/// What `sum` <= 0 says of its leading digit alone: x + 32 * y <= 63 leaves y <= 1. Or null.
Term boundOnLeadingDigit(const Polynomial& sum, Term whole) {
  const llvm::ArrayRef<Monomial> digits = sum.monomials();
  const Monomial& leading = *std::ranges::max_element(digits, {}, &Monomial::coefficient);
  if (digits.size() < 2 || leading.coefficient <= 1) return {};
  const Interval rest = (whole - leading.term * leading.coefficient)->range;
  if (!rest.boundedBelow()) return {};
  const std::int64_t most = floorDivide(-rest.low, leading.coefficient);
  return most < leading.term->range.high ? leading.term - most : Term();
}

}  // namespace

Bounds::Bounds(Term known) {
  for (const Term literal : conjunctsOf(known)) {
    if (literal.is(Op::AtMostZero) || literal.is(Op::IsZero)) inequalities_.push_back(literal[0]);
    if (literal.is(Op::IsZero)) {
      inequalities_.push_back(-literal[0]);
      // A quotient that has a name is still no larger than its share.
      const Polynomial sides(literal[0]);
      for (const auto [quotient, sign] : sides.monomials()) {
        if (quotient.is(Op::Div) && !quotient[1].is(Op::Constant) && std::abs(sign) == 1)
          inequalities_.push_back((quotient - literal[0] * sign) * quotient[1] - quotient[0]);
      }
    }
    if (!literal.is(Op::AtMostZero)) continue;
    const Polynomial parts(literal[0]);
    if (const Term bound = boundOnLeadingDigit(parts, literal[0]); bound.exists())
      inequalities_.push_back(bound);
    // What lies below a minimum lies below both of its sides.
    for (const auto [limit, scale] : parts.monomials()) {
      if (!isExtreme(limit, -scale)) continue;
      for (const Term side : {limit[1], limit[2]})
        inequalities_.push_back(literal[0] + (side - limit) * scale);
    }
  }
}

bool Bounds::atMostZero(Term term) const {
  const auto [answer, isNew] = answers_.try_emplace(term);
  attemptsLeft_ = kMostAttempts;
  if (isNew) answer->second = atMostZero(term, kMostSteps);
  return answer->second;
}

bool Bounds::atMostZero(Term term, int steps) const {
  if (term->range.high <= 0) return true;
  if (steps == 0 || term.is(Op::Constant) || --attemptsLeft_ < 0) return false;
  // The monomial that can add the most is cancelled against a multiple of a known inequality.
  const Polynomial parts(term);
  const auto weight = [](const Monomial& m) {
    const std::int64_t high = (m.term->range * Interval{m.coefficient, m.coefficient}).high;
    return std::tuple(high > 0, m.term.has(kVarying), high, m.factors().size());
  };
  const Monomial& worst = *llvm::max_element(
      parts.monomials(), [&](auto& a, auto& b) { return weight(a) < weight(b); });

  const auto cancels = [&](Term inequality) {
    if (!mayCancel(inequality, worst)) return false;
    const Polynomial known(inequality);
    return llvm::any_of(known.monomials(), [&](const Monomial& m) {
      if ((m.coefficient > 0) != (worst.coefficient > 0) ||
          m.term.has(kVarying) != worst.term.has(kVarying) ||
          !std::ranges::includes(worst.factors(), m.factors(), std::less()) ||
          worst.coefficient % m.coefficient != 0) {
        return false;
      }
      const auto [multiple, rest] = splitBy(worst.term * worst.coefficient, m.term * m.coefficient);
      return rest.equals(0) && multiple->range.low >= 0 &&
             atMostZero(term - inequality * multiple, steps - 1);
    });
  };
  // A size rounded up to a multiple is no smaller than the size.
  for (const Monomial& rounded : parts.monomials()) {
    const Term atom = rounded.term;
    if (worst.term.has(kVarying) || !atom.is(Op::Div) || !atom[1].is(Op::Constant) ||
        rounded.coefficient > 0 || rounded.coefficient % atom[1]->value != 0) {
      continue;
    }
    const Term shortfall = atom[0] - atom[1] * atom - atom[1] + 1;
    if (atMostZero(term + shortfall * (rounded.coefficient / atom[1]->value), steps - 1))
      return true;
  }
  if (llvm::any_of(inequalities_, cancels)) return true;
  return llvm::any_of(worst.factors(), [&](Term factor) {
    if (factor.is(Op::Mod)) return !factor[1].is(Op::Constant) && cancels(factor - factor[1] + 1);
    if (factor.is(Op::Ite) && factor == worst.term) {
      const auto side = [&](int index) {
        return atMostZero(term + (factor[index] - factor) * worst.coefficient, steps - 1);
      };
      // A minimum lies below both of its sides, and a maximum above.
      return isExtreme(factor, worst.coefficient) ? side(1) || side(2) : side(1) && side(2);
    }
    if (factor.is(Op::BitXor) && factor->range.boundedAbove()) {
      const std::int64_t half = factor->range.high / 2;
      return atMostZero(factor[0] - half, steps - 1) && atMostZero(factor[1] - half, steps - 1) &&
             cancels(factor - half);
    }
    // From x < n * m follows x / n < m.
    return factor.is(Op::Div) && llvm::any_of(inequalities_, [&](Term inequality) {
             const Term limit = factor[0] - inequality + 1;
             if (limit.has(kThread)) return false;
             const auto [count, uneven] = splitBy(limit, factor[1]);
             return uneven->range.high <= 0 && !count.equals(0) && cancels(factor - count + 1);
           });
  });
}

}  // namespace crl
