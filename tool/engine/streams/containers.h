#pragma once

#include "frontend/library/library_call.h"

namespace crl {

/// Runs `std::vector` and its iterators as two pointers into an object of their own, and smart
/// pointers as one, since programs keep their streams, events and buffers in them. None for any
/// other call, which makes the container unknown if it may change it.
std::optional<Operand> callContainer(LibraryCall& call);

}  // namespace crl
