#pragma once

#include <llvm/ADT/DenseMap.h>

#include "model/term.h"

namespace crl {

/// Gives terms their values, from those of their atoms.
class Valuation {
 public:
  using Number = std::optional<std::int64_t>;

  void set(Term atom, std::int64_t value) { given_[atom] = value; }

  /// Takes each atom's value as given, whether or not it agrees with its operands.
  Number asGiven(Term term) { return evaluate(term, false); }
  /// Takes only symbols as given, and computes the rest. One that has no value gets the one
  /// closest to 0. There is none after an overflow, or a division by a number below 1.
  Number exactly(Term term) { return evaluate(term, true); }

 private:
  Number evaluate(Term term, bool exact);
  Number compute(Term term, bool exact);
  Number computeLeast(Term term);

  llvm::DenseMap<Term, std::int64_t> given_;
  llvm::DenseMap<Term, Number> known_[2];
};

}  // namespace crl
