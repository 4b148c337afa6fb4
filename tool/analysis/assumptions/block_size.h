#pragma once

#include "model/kernel_model.h"

// What a kernel's indexing says of a block extent that no launch fixes.

namespace crl {

/// The smallest constant stride that steps over the thread's id on this axis: the 128 of
/// `blockIdx.x * 128 + threadIdx.x`, or of `for (i = threadIdx.x; ...; i += 128)`. Else the
/// number of lanes, for an id that is only taken as a lane.
std::optional<std::int64_t> impliedBlockExtent(const KernelModel& model, int axis);

/// The largest extent that keeps unguarded subscripts inside their arrays.
std::optional<std::int64_t> largestBlockExtent(const KernelModel& model, int axis);

}  // namespace crl
