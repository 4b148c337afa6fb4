#pragma once

#include "frontend/library/functor_calls.h"

// Kokkos's views, atomics and policies. Its teams are written out in the stand-in header.

namespace crl {

/// None for a call that is not Kokkos's, or that has no model.
std::optional<Operand> callKokkos(LibraryCall& call);

/// The calls that `parallel_for`, `parallel_reduce` or `parallel_scan` makes of its functor.
std::optional<FunctorCalls> kokkosCallsOf(LibraryCall& call);

}  // namespace crl
