#pragma once

#include <llvm/ADT/DenseSet.h>
#include "solver/lemmas.h"
#include "solver/linear_solver.h"
#include "solver/query.h"

namespace crl {

/// One query's way from its linear abstraction to a refutation or to a true solution.
class Refinement {
 public:
  Refinement(LinearSolver& linear, const Query& query, std::int64_t budget);
  Outcome run();
  /// Call after `run` has found a solution.
  Valuation minimise(llvm::ArrayRef<Term> objectives);

  Valuation values;
  std::int64_t work;  ///< What is left.
  bool linearGaveUp = false;

 private:
  /// The first bound on the values that are tried. Most races show with tiny sizes.
  static constexpr std::int64_t kSmall = 4;

  void add(Term condition);
  bool isTooLarge() const;
  void defineAtoms();
  void state(Term condition);
  Outcome check(Term assumed);
  bool addBrokenLemmas();
  bool isSolution();
  /// Makes the query linear at the present values of its pivots, and solves that.
  bool fixPivots(Term assumed);
  /// Few values make the pivots quick to exhaust, so the bound on them rises only when it must.
  bool solveWithSmallPivots();

  LinearSolver& linear_;
  const Query& query_;
  TermPool& pool_;
  ProductLemmas products_;
  Congruences congruences_;
  llvm::DenseSet<Term> stated_;
  std::size_t defined_ = 0;
  std::int64_t bound_ = kSmall;
  int attempts_ = 0;
  bool hasRest_ = false;
};

}  // namespace crl
