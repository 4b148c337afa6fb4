#pragma once

#include "engine/streams/footprints.h"
#include "model/finding.h"
#include "solver/solver.h"

namespace crl {

/// One run in which two regions share a byte.
struct Overlap {
  Certainty certainty = Certainty::Certain;
  std::int64_t byte = 0;  ///< From the start of the buffer.
  std::vector<NamedValue> arguments;
};

/// Looks for such a run among those in which `context` holds. `bytes` is the size of the buffer, or
/// null. Offsets and sizes that code out of sight chooses are taken to keep the two apart.
std::optional<Overlap> findOverlap(LinearSolvers& solvers, const Region& first,
                                   const Region& second, Term context, Term bytes);

}  // namespace crl
