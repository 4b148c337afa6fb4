#pragma once

#include "analysis/linear_solver.h"
#include "analysis/valuation.h"

namespace crl {

struct Query {
  Term core;
  Term rest;  ///< Holds as well, but is seldom needed to refute the core.
};

/// Decides non-linear conditions by refining linear ones. Every solution is checked by evaluating
/// the query. One solver serves one kernel, and has that kernel's budget.
class Solver {
 public:
  explicit Solver(LinearSolver& linear) : linear_(linear) {}

  Outcome solve(const Query& query);
  Outcome solve(Term condition) { return solve({condition, condition.pool().boolean(true)}); }
  /// A solution in which `objectives` are small, the first ones above all.
  std::optional<Valuation> smallestSolution(const Query& query, llvm::ArrayRef<Term> objectives);

 private:
  LinearSolver& linear_;
  llvm::DenseMap<std::pair<Term, Term>, Outcome> outcomes_;
  std::size_t checks_ = 0;
};

}  // namespace crl
