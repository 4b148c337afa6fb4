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
/// earlier one is left out. A file that was saved since `analysisStart` is an error.
llvm::Expected<FixTally> applyFixes(const std::vector<Finding>& findings,
                                    llvm::sys::TimePoint<> analysisStart);

}  // namespace crl
