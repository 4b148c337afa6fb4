#pragma once

#include <set>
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

Verdicts verdictsOf(LintOutcome outcome);

/// One diagnostic at the top of the file, which says why it could not be checked.
Verdicts failedVerdicts(const std::string& path, const std::string& cause);

/// Follows an edit of `path`, and drops what lay on the lines that it changed.
void move(Verdicts& verdicts, const std::string& path, const LineChange& change);

/// Adds the kernels from other files that store in the focus's places, through a function there.
void widen(Focus& focus, const Verdicts& known);

/// The findings that a run with a focus has got wrong, as only another architecture or unit shows
/// them or rules them out. Each is its kernel and its message.
using Doubts = std::set<std::pair<std::string, std::string>>;

/// Takes two results on the same text.
void addDifferences(const Verdicts& quick, const Verdicts& full, Doubts& doubts);

/// What a run with a focus found, with the earlier verdicts on all other kernels, on the doubts
/// and on streams.
Verdicts complete(Verdicts focused, Verdicts earlier, const Doubts& doubts);

}  // namespace crl
