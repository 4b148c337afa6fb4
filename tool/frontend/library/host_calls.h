#pragma once

#include "frontend/library/library_call.h"

// Calls of the host whose bodies are not followed.

namespace crl::effects {

/// `reason` names the call for users.
Operand callOnHost(LibraryCall& call, const std::string& reason);

/// Getters tell the same each time and change nothing. None if the call is no getter.
std::optional<Operand> callGetter(LibraryCall& call);

/// The runtime's copies and fills, and `cudaGetSymbolAddress`. False for any other call.
bool callMemoryFunction(LibraryCall& call);

/// Whether the call takes a number that is not constant, so that its results may follow from it.
bool takesSize(LibraryCall& call);

/// Applies a function that tells the same for the same `inputs`.
Term askFunction(LibraryCall& call, llvm::StringRef name, llvm::ArrayRef<Term> inputs);

/// The address of the first element of a container whose code is not followed.
Term contentsOf(LibraryCall& call, const Operand& container);

}  // namespace crl::effects
