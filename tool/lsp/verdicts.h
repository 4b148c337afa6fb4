#pragma once

#include <string>
#include <vector>

#include "lsp/line_change.h"
#include "policy/outcome.h"

namespace crl {

/// What the check of one document has to show, in that file and in others.
struct Verdicts {
  /// With all their notes. The gaps are among them.
  std::vector<Finding> findings;
  std::vector<KernelReport> kernels;
};

Verdicts verdictsOf(RunOutcome outcome);

/// One diagnostic at the top of the file, which says why it could not be checked.
Verdicts failedVerdicts(const std::string& path, const std::string& cause);

/// Follows an edit of `path`, and drops what lay on the lines that it changed.
void move(Verdicts& verdicts, const std::string& path, const LineChange& change);

/// Adds the kernels from other files that store in the focus's places, through a function there.
void widen(Focus& focus, const Verdicts& known);

/// What a run with a focus found, with the earlier verdicts on all other kernels.
Verdicts complete(Verdicts focused, Verdicts earlier);

}  // namespace crl
