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
    const std::size_t known = monomials_.size();
    monomials_.resize_for_overwrite(known + term->operands.size());
    for (std::size_t i = 0; i < term->operands.size(); ++i)
      monomials_[known + i] = {term[i], scaled(term->coefficients[i])};
  } else {
    monomials_.push_back({term, scale});
  }
}

void Polynomial::addConstant(std::int64_t value) {
  overflowed_ |= __builtin_add_overflow(constant_, value, &constant_);
}

Term Polynomial::toTerm() {
  const auto isOlder = [](const Monomial& a, const Monomial& b) { return a.term < b.term; };
  if (!llvm::is_sorted(monomials_, isOlder))
    std::sort(monomials_.begin(), monomials_.end(), isOlder);
  llvm::SmallVector<Term, 32> terms;
  llvm::SmallVector<std::int64_t, 32> coefficients;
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
  for (const Monomial& monomial : monomials_) {
    if (divisor != 1) divisor = std::gcd(divisor, monomial.coefficient);
  }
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
  // A term is younger than its parts.
  if (scale == 0 || (!leading.empty() && term < leading.back())) return {pool.constant(0), term};
  if (divisor.equals(1)) return {term, pool.constant(0)};
  const Polynomial parts(term);
  Polynomial quotient(pool);
  Polynomial remainder(pool);
  for (const Monomial& monomial : parts.monomials()) {
    const llvm::ArrayRef<Term> factors = monomial.factors();
    if (!std::includes(factors.begin(), factors.end(), leading.begin(), leading.end()) ||
        monomial.coefficient % scale != 0) {
      remainder.add(monomial.term, monomial.coefficient);
      continue;
    }
    llvm::SmallVector<Term, 4> rest;
    std::set_difference(factors.begin(), factors.end(), leading.begin(), leading.end(),
                        std::back_inserter(rest));
    quotient.add(leading.empty() ? monomial.term : productOf(pool, rest),
                 monomial.coefficient / scale);
  }
  const bool dividesConstant = leading.empty() && scale > 0;
  if (dividesConstant) quotient.addConstant(floorDivide(parts.constant(), scale));
  if (quotient.monomials().empty() && quotient.constant() == 0) return {pool.constant(0), term};
  const Term whole = quotient.toTerm();
  if (divisor.is(Op::Sum) && (divisor->value != 0 || divisor->operands.size() > 1))
    return {whole, term - divisor * whole};
  remainder.addConstant(dividesConstant ? floorModulo(parts.constant(), scale) : parts.constant());
  return {whole, remainder.toTerm()};
}

Term primitivePart(Term term) {
  const Polynomial parts(term);
  if (parts.monomials().empty()) return term;
  std::int64_t common = std::gcd(parts.content(), parts.constant());
  if (parts.monomials()[0].coefficient < 0) common = -common;
  if (common == 1) return term;
  Polynomial result(term.pool());
  result.addConstant(parts.constant() / common);
  for (const Monomial& m : parts.monomials()) result.add(m.term, m.coefficient / common);
  return result.toTerm();
}

}  // namespace crl
