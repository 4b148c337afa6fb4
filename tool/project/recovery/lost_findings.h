#pragma once

#include <vector>

#include "model/kernel_report.h"
#include "project/recovery/causes.h"

namespace crl {

/// Takes back each finding that may rest on what a parse error took away: a barrier, a guard, an
/// index, or the shape or an argument of its launch. Its store becomes undecided, and its kernel
/// counts as unchecked.
void withdrawFindingsOnLostCode(const Causes& causes, std::vector<KernelReport>& reports);

}  // namespace crl
