#pragma once

#include <llvm/ADT/DenseMap.h>

#include "model/logic.h"

namespace crl {

/// Quick proofs of inequalities, from the ranges of terms and a few known inequalities.
class Bounds {
 public:
  /// Takes the inequalities among the conjuncts of `known`.
  explicit Bounds(Term known);

  /// True only if `term` <= 0 follows.
  bool atMostZero(Term term) const;

  /// Each is at most zero.
  llvm::ArrayRef<Term> inequalities() const { return inequalities_; }

 private:
  /// The depth and the size of the search for one proof. What needs more is left to the solver.
  static constexpr int kMostSteps = 6;
  static constexpr int kMostAttempts = 40;
  bool atMostZero(Term term, int steps) const;

  Terms inequalities_;
  mutable int attemptsLeft_ = 0;
  mutable llvm::DenseMap<Term, bool> answers_;
};

}  // namespace crl
