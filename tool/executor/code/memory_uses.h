#pragma once

#include <bitset>
#include <optional>

#include "executor/code/program.h"

// An alias analysis of a kernel whose calls are all inlined: which memory each effect may touch,
// going by the objects that its pointers are derived from.

namespace crl::executor {

/// Shared memory, buffers and local variables. Several may share a bit.
using MemorySet = std::bitset<256>;

struct MemoryUse {
  MemorySet reads;
  MemorySet writes;
  /// For a load of a member of an argument that the kernel never changes, which and where.
  std::optional<std::pair<unsigned, std::int64_t>> argument;
};

/// All but the threads' own variables.
MemorySet memoryOfAllThreads();

using BufferNumbers = llvm::SmallVector<unsigned, 1>;

/// One for each effect. `buffers` has, for each parameter, those that it may lead into.
std::vector<MemoryUse> memoryUsesOf(const Program& program, llvm::ArrayRef<BufferNumbers> buffers);

}  // namespace crl::executor
