#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include "model/logic.h"
#include "solver/valuation.h"

namespace crl {

// What a solution of the linear problem has to be told, where it gives several atoms values that
// cannot go together.

/// The applications of functions in a query. Equal arguments give equal results.
class Congruences {
 public:
  void learnFrom(Term condition);
  Terms brokenBy(Valuation& values) const;

 private:
  llvm::MapVector<const Symbol*, Terms> applications_;
  llvm::DenseSet<Term> visited_;
};

/// Compares multiples of one factor, as digits are compared: for n >= 0, `n * q` lies at least `n`
/// from zero unless `q` is 0. There are many such lemmas, so only those that a solution breaks are
/// handed out.
class ProductLemmas {
 public:
  void learnFrom(Term condition);
  Terms brokenBy(Valuation& values, llvm::ArrayRef<Term> atoms);

 private:
  void addCofactors(Term polynomial, int depth);
  void addCongruences(Valuation& values, llvm::ArrayRef<Term> atoms, Terms& lemmas);

  llvm::SetVector<Term> polynomials_;
  llvm::SetVector<Term> factors_;
  llvm::MapVector<Term, llvm::SetVector<Term>> cofactors_;
  llvm::DenseSet<Term> split_;
  llvm::DenseSet<Term> visited_;
  std::size_t factorsSplitBy_ = 0;
};

}  // namespace crl
