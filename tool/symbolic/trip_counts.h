#pragma once

#include "model/logic.h"

namespace crl {

// What a loop's test says of its iterations, as a condition on its counter.

/// `i != n` ends a loop that steps by one just as `i < n` does.
Term asBound(Term test, Term counter);

/// Whether `test` holds in all earlier iterations when it holds in one.
bool isMonotone(Term test, Term counter);

/// An upper bound on the iterations that pass `test`.
std::int64_t mostTrips(Term test, Term counter);

}  // namespace crl
