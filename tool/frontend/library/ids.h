#pragma once

#include "frontend/thread/symbolic_thread.h"

// The ids that libraries and PTX's special registers give. Reading one marks its axis as used.

namespace crl {

/// Where one thing lies within another.
enum class IdVector : std::uint8_t {
  ThreadInBlock,
  ThreadInCluster,
  ThreadInGrid,
  BlockInCluster,
  BlockInGrid,
  ClusterInGrid
};

/// A `dim3` of the indices, or of their extents. An axis is used once its member is read.
Value indicesOf(SymbolicThread& thread, IdVector vector);
Value extentsOf(SymbolicThread& thread, IdVector vector);
/// The same, with the three axes counted as one.
Term rankOf(SymbolicThread& thread, IdVector vector);
Term countOf(SymbolicThread& thread, IdVector vector);

/// A reading of a clock, which like the contents of memory may be anything.
Term timeAt(SymbolicThread& thread, StepKey key);

/// `name` is that of a special register, such as `tid.x`. One that is not modelled is unknown.
Term specialRegister(SymbolicThread& thread, llvm::StringRef name, StepKey key);

/// What `address` becomes in another block of the cluster. No store to its object is then proved.
Term inAnotherBlock(SymbolicThread& thread, Term address, StepKey key);

}  // namespace crl
