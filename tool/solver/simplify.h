#pragma once

#include "solver/query.h"

namespace crl {

/// Uses each `x == y` and `x == 3` in the other conditions, which lets them fold.
Query propagateEqualities(Query query);

/// What is left of `condition` for a proof that turns on the threads' ids. Each long term that a
/// block's threads share becomes a variable, and long conditions that they share are dropped.
Term coarsened(Term condition);

}  // namespace crl
