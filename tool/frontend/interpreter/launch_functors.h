#pragma once

#include "frontend/interpreter/launch.h"
#include "frontend/library/library_call.h"

namespace crl {

/// The functors that a call of the host's runs in parallel, each as the launch of a kernel. A call
/// of the functor is a thread, or a block where a team makes it.
std::vector<Launch> functorLaunchesOf(LibraryCall& call);

}  // namespace crl
