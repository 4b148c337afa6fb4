#pragma once

#include "model/logic.h"
#include "solver/valuation.h"

namespace crl {

// Linear truths about the atoms that a linear solver takes for mere variables.

/// What defines `atom`, as far as linear arithmetic and products can say it.
Term axiomOf(Term atom);

/// The atoms of a product that have to be fixed to make it linear, the one operand of a bit
/// operation, or an exponent.
Terms pivotsOf(Term atom);

/// `pivots` says that those of an atom have certain values, and `consequence` what it then is.
struct Case {
  Term pivots;
  Term consequence;
};
Case caseAtValues(Term atom, Valuation& values);

/// A comparison that the ranges of its sides do not fold away: the solver has yet to learn them.
Term rawAtMost(Term a, Term b);

}  // namespace crl
