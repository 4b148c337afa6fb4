#pragma once

#include <llvm/ADT/DenseMap.h>

#include <memory>

#include "model/logic.h"

namespace crl {

enum class Outcome : std::uint8_t { Impossible, Possible, Unknown };

/// Z3 on linear integer arithmetic. It takes each product, quotient, bit operation and `Least` as a
/// variable of its own, which knows only its range.
class LinearSolver {
 public:
  LinearSolver();
  LinearSolver(const LinearSolver&) = delete;
  LinearSolver& operator=(const LinearSolver&) = delete;
  ~LinearSolver();

  /// Forgets all conditions and terms.
  void clear();
  void add(Term condition);
  /// The variables met so far, oldest first.
  llvm::ArrayRef<Term> atoms() const;

  Outcome check(llvm::ArrayRef<Term> assumed = {});
  /// The value of an atom in the last solution, if it has one that fits.
  std::optional<std::int64_t> valueOf(Term atom);

 private:
  class Z3;
  std::unique_ptr<Z3> z3_;  ///< Made on first use, since most units need none.
  Z3& z3();
};

}  // namespace crl
