#pragma once

#include <memory>

#include "model/logic.h"
#include "solver/outcome.h"

namespace crl {

/// Decides conditions of linear integer arithmetic. It takes each symbol, product, quotient, bit
/// operation and `Least` as a variable of its own, an atom, of which it knows only the range.
class LinearSolver {
 public:
  virtual ~LinearSolver() = default;

  /// Forgets all conditions and atoms.
  virtual void clear() = 0;
  virtual void add(Term condition) = 0;
  /// Those met so far, in that order.
  virtual llvm::ArrayRef<Term> atoms() const = 0;

  /// `assumed` holds for this check only. It spends `work`, and gives up when none is left.
  virtual Outcome check(Term assumed, std::int64_t& work) = 0;
  /// The value of an atom in the last solution, if it fits.
  virtual std::optional<std::int64_t> valueOf(Term atom) = 0;
};

/// Splits cases and eliminates variables. It is quick on the small systems that indices give, and
/// exact about remainders, but learns nothing from a failed case.
std::unique_ptr<LinearSolver> makeCaseSplitter();

/// Z3, which takes milliseconds to start, and copes with many cases.
std::unique_ptr<LinearSolver> makeZ3Solver();

}  // namespace crl
