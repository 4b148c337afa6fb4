#pragma once

#include <llvm/Support/Chrono.h>
#include <llvm/Support/Error.h>

#include <vector>

#include "model/finding.h"

namespace crl {

struct FixTally {
  std::size_t fixes = 0;
  std::size_t files = 0;
};

/// Rewrites the files that the findings' fixes name, each in one step. A fix that overlaps an
/// earlier one is left out. If a file is read-only, or was saved since `analysisStart`, that is an
/// error and none is changed.
llvm::Expected<FixTally> applyFixes(const std::vector<Finding>& findings,
                                    llvm::sys::TimePoint<> analysisStart);

}  // namespace crl
