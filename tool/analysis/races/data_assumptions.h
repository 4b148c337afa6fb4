#pragma once

#include "model/kernel_model.h"

// What is assumed of the contents of memory. Each function returns a condition on the loads and
// atomic results in `query`.

namespace crl {

/// The ranks of one group's members follow each other, and end at its total. This is no assumption.
Term consecutiveRanks(Term query);

/// An array whose neighbouring elements bound an index is sorted.
Term sortedOffsets(Term query);

/// The entries of a table differ where the user states that. This is no assumption either.
Term distinctEntries(Term query, const KernelModel& model);

}  // namespace crl
