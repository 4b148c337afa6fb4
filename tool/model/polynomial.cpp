#include "model/polynomial.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

#include "model/arithmetic.h"

namespace crl {
namespace {

/// Coefficients stay below this magnitude, so that negating or adding two cannot overflow.
bool fits(std::int64_t value) { return value > -kUnbounded && value < kUnbounded; }

}  // namespace

void Polynomial::add(Term term, std::int64_t scale) {
  const auto scaled = [&](std::int64_t value) {
    std::int64_t product = 0;
    overflowed_ |= __builtin_mul_overflow(value, scale, &product);
    return product;
  };
  if (term.is(Op::Constant) || term.is(Op::Sum)) {
    addConstant(scaled(term->value));
    for (std::size_t i = 0; i < term->operands.size(); ++i) {
      monomials_.push_back({term[i], scaled(term->coefficients[i])});
    }
  } else {
    monomials_.push_back({term, scale});
  }
}

void Polynomial::addConstant(std::int64_t value) {
  overflowed_ |= __builtin_add_overflow(constant_, value, &constant_);
}

Term Polynomial::toTerm() {
  std::sort(monomials_.begin(), monomials_.end(),
            [](const Monomial& a, const Monomial& b) { return a.term < b.term; });
  llvm::SmallVector<Term, 8> terms;
  llvm::SmallVector<std::int64_t, 8> coefficients;
  for (const Monomial& monomial : monomials_) {
    if (!terms.empty() && terms.back() == monomial.term) {
      std::int64_t& sum = coefficients.back();
      overflowed_ |= __builtin_add_overflow(sum, monomial.coefficient, &sum);
    } else {
      terms.push_back(monomial.term);
      coefficients.push_back(monomial.coefficient);
    }
    if (coefficients.back() == 0) {
      terms.pop_back();
      coefficients.pop_back();
    }
  }
  // Wrapped constants are the machine's own 64-bit results.
  if (terms.empty()) return pool_->constant(constant_);
  if (overflowed_ || !fits(constant_) || !llvm::all_of(coefficients, fits)) {
    terms.push_back(pool_->constant(constant_));
    for (const std::int64_t c : coefficients) terms.push_back(pool_->constant(c));
    return pool_->operation("overflow", terms);
  }
  if (terms.size() == 1 && coefficients[0] == 1 && constant_ == 0) return terms[0];
  return pool_->intern(Op::Sum, terms, constant_, coefficients);
}

std::int64_t Polynomial::content() const {
  std::int64_t divisor = 0;
  for (const Monomial& monomial : monomials_) divisor = std::gcd(divisor, monomial.coefficient);
  return divisor;
}

std::int64_t Polynomial::coefficientOf(Term monomial) const {
  const auto* found =
      llvm::find_if(monomials_, [&](const Monomial& m) { return m.term == monomial; });
  return found == monomials_.end() ? 0 : found->coefficient;
}

Term Polynomial::part(llvm::function_ref<bool(const Monomial&)> wanted) const {
  Polynomial sum(*pool_);
  for (const Monomial& monomial : monomials_) {
    if (wanted(monomial)) sum.add(monomial.term, monomial.coefficient);
  }
  return sum.toTerm();
}

Term productOf(TermPool& pool, llvm::ArrayRef<Term> atoms) {
  if (atoms.size() <= 1) return atoms.empty() ? pool.constant(1) : atoms[0];
  llvm::SmallVector<Term, 4> sorted(atoms);
  std::sort(sorted.begin(), sorted.end());
  return pool.intern(Op::Product, sorted);
}

QuotientAndRest splitBy(Term term, Term divisor) {
  TermPool& pool = term.pool();
  const Polynomial divisorParts(divisor);
  llvm::ArrayRef<Term> leading;
  std::int64_t scale = divisorParts.constant();
  for (const Monomial& monomial : divisorParts.monomials()) {
    if (monomial.factors().size() > leading.size()) {
      leading = monomial.factors();
      scale = monomial.coefficient;
    }
  }
  if (scale == 0) return {pool.constant(0), term};
  const Polynomial parts(term);
  Polynomial quotient(pool);
  for (const Monomial& monomial : parts.monomials()) {
    const llvm::ArrayRef<Term> factors = monomial.factors();
    if (monomial.coefficient % scale != 0 ||
        !std::includes(factors.begin(), factors.end(), leading.begin(), leading.end())) {
      continue;
    }
    llvm::SmallVector<Term, 4> rest;
    std::set_difference(factors.begin(), factors.end(), leading.begin(), leading.end(),
                        std::back_inserter(rest));
    quotient.add(productOf(pool, rest), monomial.coefficient / scale);
  }
  if (leading.empty() && scale > 0) quotient.addConstant(floorDivide(parts.constant(), scale));
  const Term whole = quotient.toTerm();
  return {whole, whole.equals(0) ? term : term - divisor * whole};
}

Term primitivePart(Term term) {
  const Polynomial parts(term);
  if (parts.monomials().empty()) return term;
  std::int64_t common = std::gcd(parts.content(), parts.constant());
  if (parts.monomials()[0].coefficient < 0) common = -common;
  Polynomial result(term.pool());
  result.addConstant(parts.constant() / common);
  for (const Monomial& m : parts.monomials()) result.add(m.term, m.coefficient / common);
  return result.toTerm();
}

}  // namespace crl
