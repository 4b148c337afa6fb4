#pragma once

#include "frontend/library/library_call.h"

namespace crl {

/// Runs `std::vector` and its iterators as two pointers into an object of their own, since programs
/// keep their streams, events and buffers in vectors. None for any other call, which makes the
/// vector unknown if it may change it.
std::optional<Operand> callVector(LibraryCall& call);

}  // namespace crl
