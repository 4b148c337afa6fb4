#pragma once

#include "frontend/census/code.h"

// The user's functions that a library may call, by the types that it is given. Its own code is no
// help, since the parser may have skipped it.

namespace crl {

/// The operators of the functors, iterators and elements that `call` hands to its callee, also
/// inside wrappers.
Functions functorsPassedBy(const clang::Expr& call);

/// An algorithm of Thrust's, one of CUB's for the whole device, or a parallel loop of Kokkos's.
bool isParallelAlgorithm(const clang::FunctionDecl& callee);

/// An algorithm of Thrust's that its policy, or else its iterators, keep on the host.
bool runsOnHost(const clang::FunctionDecl& algorithm);

/// The constructors that `std::make_unique`, `emplace_back` and their kin may run.
Functions constructorsRunBy(const clang::Expr& call);

}  // namespace crl
