#pragma once

#include <string>
#include <vector>

#include "policy/gap.h"

namespace crl {

/// What a run reports, once the user's choices are applied.
struct LintOutcome {
  std::vector<Finding> findings;  ///< In source order. Each has an occurrence, with its kernel.
  std::vector<Gap> gaps;
  LintResult result;  ///< Every file, kernel and store. The findings have moved out.
  std::size_t hiddenByComments = 0;
  std::size_t hiddenByBaseline = 0;
  std::size_t hiddenByRules = 0;  ///< Findings of rules that are off.
  std::size_t staleEntries = 0;   ///< Of baselines: their code was checked, and no longer has them.
  /// Where compiler flags came from, beside databases. An empty path is the command line.
  std::vector<std::string> flagSources;
};

/// Collects the findings and gaps of a result, with nothing hidden yet.
LintOutcome outcomeOf(LintResult result);

/// A finding's own notes, then the calls that lead to it, from the innermost.
std::vector<Note> notesOf(const Finding& finding);

}  // namespace crl
