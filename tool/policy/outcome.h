#pragma once

#include <string>
#include <vector>

#include "model/lint_result.h"

namespace crl {

/// Code that was not analysed, or only in part.
struct Gap {
  Location location;
  std::string kernel;  ///< Empty when the gap is in a file.
  bool total = false;  ///< The whole file or kernel was lost, which fails the run.
  std::string message;
  std::vector<Note> causes;
};

/// What a run reports, once the user's choices are applied.
struct RunOutcome {
  std::vector<Finding> findings;  ///< In source order.
  std::vector<Gap> gaps;
  LintResult result;  ///< Every file, kernel and store. The findings have moved out.
  std::size_t hiddenByComments = 0;
  std::size_t hiddenByBaseline = 0;
};

/// Collects the findings and gaps of a result, with nothing hidden yet.
RunOutcome outcomeOf(LintResult result);

/// A finding's own notes, then the calls that lead to it, from the innermost.
std::vector<Note> notesOf(const Finding& finding);

}  // namespace crl
