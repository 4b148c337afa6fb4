#pragma once

#include <llvm/Support/Chrono.h>
#include <llvm/Support/Error.h>

#include <map>
#include <vector>

#include "model/finding.h"

namespace crl {

struct FixTally {
  std::size_t fixes = 0;
  std::size_t files = 0;
};

/// What the files were like when the analysis began.
struct FileSnapshot {
  const std::map<std::string, std::uint64_t>& hashes;
  llvm::sys::TimePoint<> time;  ///< Decides for a file that has no hash.
};

/// Rewrites the files that the findings' fixes name, each in one step. A fix that overlaps an
/// earlier one is left out, and so is one with a doubt, unless `unsafeToo`. If a file cannot be
/// replaced, or has changed since the snapshot, that is an error and none is changed. The error of
/// a write that fails all the same names those that were.
llvm::Expected<FixTally> applyFixes(const std::vector<Finding>& findings,
                                    const FileSnapshot& snapshot, bool unsafeToo = false);

}  // namespace crl
