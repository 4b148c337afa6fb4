#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "model/term.h"

namespace crl {

struct Monomial {
  Term term;  ///< An atom, or a product of atoms.
  std::int64_t coefficient = 1;

  /// The atoms that are multiplied. Valid while this monomial is.
  llvm::ArrayRef<Term> factors() const {
    return term.is(Op::Product) ? term->operands : llvm::ArrayRef(term);
  }
};

/// A term taken apart into a constant and monomials, to be read or to be summed up.
class Polynomial {
 public:
  explicit Polynomial(TermPool& pool) : pool_(&pool) {}
  explicit Polynomial(Term term) : pool_(&term.pool()) { add(term); }

  void add(Term term, std::int64_t scale = 1);
  void addConstant(std::int64_t value);

  /// The canonical term of the sum so far.
  Term toTerm();

  std::int64_t constant() const { return constant_; }
  llvm::ArrayRef<Monomial> monomials() const { return monomials_; }

  /// The greatest common divisor of the coefficients, the constant aside; 0 if there are none.
  std::int64_t content() const;
  std::int64_t coefficientOf(Term monomial) const;

  /// The sum of the monomials that `wanted` accepts, without the constant.
  Term part(llvm::function_ref<bool(const Monomial&)> wanted) const;

 private:
  TermPool* pool_;
  llvm::SmallVector<Monomial, 8> monomials_;
  std::int64_t constant_ = 0;
  bool overflowed_ = false;
};

/// The product of `atoms`, which need not be sorted.
Term productOf(TermPool& pool, llvm::ArrayRef<Term> atoms);

/// term == divisor * quotient + remainder
struct QuotientAndRest {
  Term quotient;
  Term remainder;
};

/// Moves into the quotient every monomial that the divisor's leading monomial divides.
QuotientAndRest splitBy(Term term, Term divisor);

/// `term` without its common factor, and with a positive first coefficient.
Term primitivePart(Term term);

}  // namespace crl
