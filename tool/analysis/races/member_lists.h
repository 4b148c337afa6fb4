#pragma once

#include "model/events.h"

// Stores through a table of indices, such as a list of members or a permutation.

namespace crl {

/// The loads that are summands of the offset of `access`, or factors of such, and that differ
/// between threads.
Terms loadedIndicesOf(const Access& access);

/// Whether `update` changes the element that a loaded index names by what it finds at that index
/// and by uniform arguments. One that counts, or adds what its own entry brings, expects
/// duplicates.
bool updatesMember(const Access& update);

}  // namespace crl
