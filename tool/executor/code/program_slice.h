#pragma once

#include "executor/code/memory_uses.h"

// Program slicing (Weiser, 1981). Whether a store races depends on the accesses that may meet it,
// on the synchronisation, and on what decides their addresses and whether they run. Most of a
// kernel only computes the values that it stores, and is left out.
//
// The slice makes the same such accesses in the same order as the whole program, so it has the same
// races. It stores placeholders, so only the whole program can say what a race does.

namespace crl::executor {

/// The part of `program` that bears on the races of the `stores`, and that reaches the `goals`.
/// Both are by site, and all numbers of sites, branches and loops stay. None if that is nearly all
/// of it, or if the kernel has calls, pipelines or clusters. See `memoryUsesOf` for `buffers`.
std::optional<Program> sliceOf(const Program& program, const std::vector<bool>& stores,
                               const std::vector<bool>& goals,
                               llvm::ArrayRef<BufferNumbers> buffers);

}  // namespace crl::executor
