#pragma once

#include "model/store_class.h"
#include "solver/solver.h"

namespace crl {

/// What is known of whether something can happen.
struct Evidence {
  Outcome outcome = Outcome::Impossible;
  Certainty certainty = Certainty::Certain;
  Query witness;       ///< If possible: each of its solutions is a real case.
  std::string reason;  ///< If unknown.
};

/// `query` may hold approximations. It is impossible if it has no solution at all, and possible
/// only if it has one that rests on none of them. `unless` holds as well, and is taken at face
/// value.
Evidence weigh(Solver& solver, const Query& query, Term unless = {});

/// A condition that implies `condition`, and has no part that `isInexact`.
Term exactPart(Term condition, llvm::function_ref<bool(Term)> isInexact);

/// Names a value that is not exact, to follow "it depends on".
std::string phraseFor(const Symbol& cause);

/// The cause of the first approximation in `term`, as a sentence about a store.
std::string approximationIn(Term term);

}  // namespace crl
