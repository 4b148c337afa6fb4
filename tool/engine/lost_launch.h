#pragma once

#include "model/kernel_report.h"

namespace crl {

/// What `open`, the analysis of a kernel with no launch, adds to that of its `known` launches when
/// an error has dropped another: no finding, but each store that it alone lists or fails to clear
/// is undecided. The result is to be merged with `known`.
KernelReport doubtsFrom(const KernelReport& open, const KernelReport& known);

}  // namespace crl
